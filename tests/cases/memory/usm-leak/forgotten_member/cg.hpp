#pragma once
#include <sycl/sycl.hpp>

class Relaxation {
 public:
  Relaxation(sycl::queue q, std::size_t n);
  Relaxation(const Relaxation&) = delete;
  ~Relaxation();
  float iterate();

 private:
  sycl::queue q_;
  std::size_t n_;
  float* x_;
  float* residual_;
  float* direction_;
};
