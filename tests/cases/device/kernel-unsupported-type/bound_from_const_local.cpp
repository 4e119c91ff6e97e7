// A const local initialised from a capture is no constant bound.
// oracle: compile-error
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  int taps = 4;
  q.single_task([=] {
    const int n = taps * 2;
    int window[n];  // expect: kernel-unsupported-type
    window[0] = 1;
    out[0] = window[0];
  }).wait();
  sycl::free(out, q);
  return 0;
}
