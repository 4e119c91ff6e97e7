// A pointer to const and a template's static member are both mutable.
// oracle: compile-error
#include <sycl/sycl.hpp>

namespace cfg { const int *weights; }
template <class T> struct Tuning { static inline T gain = 2; };

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  cfg::weights = out;
  q.single_task([=] {
    out[1] = cfg::weights[0];  // expect: kernel-global-variable
    out[2] = Tuning<int>::gain;  // expect: kernel-global-variable
    out[3] = Tuning<int>::gain + 1;
  }).wait();
  sycl::free(out, q);
  return 0;
}
