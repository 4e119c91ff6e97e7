// Every item stores one constant, and a group scope runs once.
// oracle: ok
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  out[0] = out[1] = 0;
  q.parallel_for(sycl::range{64}, [=](sycl::item<1> i) { out[0] = 1; }).wait();
  q.submit([&](sycl::handler &h) {
    h.parallel_for_work_group(sycl::range<1>(1), sycl::range<1>(16), [=](sycl::group<1>) { out[1] += 1; });
  }).wait();
  sycl::free(out, q);
  return 0;
}
