#pragma once
#include <sycl/sycl.hpp>
#include <chrono>

class ScopedRegion {
 public:
  ScopedRegion(sycl::queue q, double& seconds);
  ~ScopedRegion();

 private:
  sycl::queue q_;
  double& seconds_;
  std::chrono::steady_clock::time_point start_;
};

double kernel_seconds(const sycl::event& e);
sycl::queue make_profiling_queue();
