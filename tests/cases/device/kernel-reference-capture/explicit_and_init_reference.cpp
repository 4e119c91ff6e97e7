// An explicit reference capture and a reference init-capture.
// oracle: compile-error
#include <sycl/sycl.hpp>

using namespace sycl;

int main() {
  queue q;
  int *out = malloc_shared<int>(64, q);
  int gain = 2, bias = 1;
  q.parallel_for(range{64}, [out, &gain, &b = bias](id<1> i) {
    out[i] = gain;  // expect: kernel-reference-capture
    out[i] += b;  // expect: kernel-reference-capture
  }).wait();
  free(out, q);
  return 0;
}
