#include "cg.hpp"

Relaxation::Relaxation(sycl::queue q, std::size_t n) : q_(q), n_(n) {
  const std::size_t bytes = n * sizeof(float);
  x_ = static_cast<float*>(sycl::malloc_device(bytes, q_));
  residual_ = sycl::malloc_device<float>(bytes, q_);  // expect: usm-overallocation
  direction_ = sycl::malloc_device<float>(n, q_);  // expect: usm-leak
  q_.memset(x_, 0, bytes);
  q_.memset(residual_, 0, bytes);
  q_.wait();
}

Relaxation::~Relaxation() {
  sycl::free(x_, q_);
  sycl::free(residual_, q_);
}

float Relaxation::iterate() {
  q_.parallel_for(n_, [x = x_, r = residual_, d = direction_](std::size_t i) {
    r[i] = 1.f - x[i];
    d[i] = 0.5f * r[i];
    x[i] += d[i];
  }).wait();
  float first = 0;
  q_.copy(x_, &first, 1).wait();
  return first;
}
