#include "solver.hpp"

#define KERNEL_LAMBDA [=]

Field::Field(int n)
    : n_(n), now_(sycl::malloc_device<float>(n, queue_)), next_(sycl::malloc_device<float>(n, queue_)) {
  queue_.fill(now_, 100.f, n);
  queue_.fill(next_, 100.f, n);
}

Field::~Field() {
  queue_.wait();
  sycl::free(now_, queue_);
  sycl::free(next_, queue_);
}

void HeatSolver::step() {
  const float* now = now_;
  float* next = next_;
  queue_.parallel_for(sycl::range<1>(n_), KERNEL_LAMBDA(sycl::id<1> id) {
    const int i = id[0];
    if (i == 0) return;
    if (i == n_ - 1) return;  // expect: kernel-this-capture
    next[i] = now[i] + kAlpha * laplace(now, i);
  });
  std::swap(now_, next_);
}

void HeatSolver::cool() {
  float* now_ = this->now_;
  queue_.parallel_for(sycl::range<1>(n_), [=, ambient_ = ambient_](sycl::id<1> i) {
    now_[i] += kAlpha * (ambient_ - now_[i]);
  });
}
