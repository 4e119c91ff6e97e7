// An element is read in the command group, outside the kernel.
// oracle: run-fails
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  int limit = 4;
  sycl::buffer<int> b{&limit, 1};
  q.submit([&](sycl::handler &h) {
    sycl::accessor a{b, h, sycl::read_only};
    const int n = a[0];  // expect: accessor-mode-misuse
    h.single_task([=] { out[0] = n; });
  }).wait();
  if (out[0] != 4) return 1;
  sycl::free(out, q);
  return 0;
}
