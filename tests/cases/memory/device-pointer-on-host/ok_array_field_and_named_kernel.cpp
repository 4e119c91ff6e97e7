// An array field decays to an address, and only a kernel calls the lambda.
// oracle: ok
#include <sycl/sycl.hpp>

struct Rec { int key; int vals[4]; };

int main() {
  sycl::queue q;
  auto *d = sycl::malloc_device<Rec>(4, q);
  int *vals = d[2].vals;
  q.fill(vals, 0, 4).wait();
  auto set = [=](int k) { d[k].key = k; };
  q.single_task([=] { set(0); }).wait();
  sycl::free(d, q);
  return 0;
}
