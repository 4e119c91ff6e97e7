#pragma once
#include <sycl/sycl.hpp>
#include <cstdio>
#include <cstdlib>

#if defined(__SYCL_DEVICE_ONLY__) || defined(__CUDA_ARCH__)
#define MC_ON_DEVICE 1
#else
#define MC_ON_DEVICE 0
#endif

#if MC_ON_DEVICE
#define MC_REQUIRE(cond) ((void)0)
#else
#define MC_REQUIRE(cond) do { if (!(cond)) { std::fprintf(stderr, "%s\n", #cond); std::abort(); } } while (0)
#endif

namespace mc {
struct Serial {};
struct Device {};

template <class F>
void forall(Serial, sycl::queue&, int n, F f) {
  for (int i = 0; i < n; ++i) f(i);
}

template <class F>
void forall(Device, sycl::queue& q, int n, F f) {
  q.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) { f(static_cast<int>(i[0])); }).wait();
}
}  // namespace mc
