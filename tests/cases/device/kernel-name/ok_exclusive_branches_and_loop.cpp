// One name in exclusive branches, launched many times.
// oracle: ok
#include <sycl/sycl.hpp>

class Step;

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  for (int n = 0; n < 3; ++n) {
#ifdef FAST_STEP
    q.single_task<Step>([=] { out[0] = n; }).wait();
#else
    q.single_task<Step>([=] { out[0] = n + 1; }).wait();
#endif
  }
  sycl::free(out, q);
  return 0;
}
