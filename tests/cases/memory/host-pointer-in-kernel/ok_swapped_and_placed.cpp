// A swap and a placement new leave USM in the captured pointers.
// oracle: ok
#include <sycl/sycl.hpp>
#include <utility>

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  int local[64] = {};
  int *a = local, *b = out;
  std::swap(a, b);
  int *c = new (out + 1) int{4};
  q.single_task([=] { a[0] = *c; }).wait();
  b[0] = a[0];
  sycl::free(out, q);
  return 0;
}
