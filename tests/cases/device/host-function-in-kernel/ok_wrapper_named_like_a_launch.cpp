// A wrapper named like a launch calls its callable on the host.
// oracle: ok
#include <sycl/sycl.hpp>
#include <cstdio>
template <class F> void run_kernel(sycl::queue &q, int n, F f) {
  q.wait();
  for (int i = 0; i < n; ++i) f(i);
}

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  run_kernel(q, 4, [&](int i) { out[i] = std::printf("%d\n", i); });
  sycl::free(out, q);
  return 0;
}
