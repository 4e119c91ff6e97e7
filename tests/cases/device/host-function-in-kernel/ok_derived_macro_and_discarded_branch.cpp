// A derived macro and a discarded branch keep stdio off the device.
// oracle: ok
#include <sycl/sycl.hpp>
#include <cstdio>
#if defined(__SYCL_DEVICE_ONLY__)
#define ON_HOST 0
#else
#define ON_HOST 1
#endif
template <bool Verbose> int step(int x) {
  if constexpr (Verbose) std::printf("%d\n", x);
#if ON_HOST
  std::fflush(stdout);
#endif
  return x + sizeof(std::puts(""));
}

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  step<true>(1);
  q.parallel_for(sycl::range{64}, [=](sycl::item<1> i) { out[i] = step<false>(2); }).wait();
  sycl::free(out, q);
  return 0;
}
