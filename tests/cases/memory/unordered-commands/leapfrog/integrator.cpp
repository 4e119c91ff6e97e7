#include "integrator.hpp"

static void rethrow(sycl::exception_list errors) {
  for (auto& error : errors) std::rethrow_exception(error);
}

Integrator::Integrator(std::size_t bodies)
    : q_(sycl::default_selector_v, rethrow, {sycl::property::queue::enable_profiling()}), n_(bodies) {
  x_ = sycl::malloc_shared<float>(n_, q_);
  v_ = sycl::malloc_device<float>(n_, q_);
  q_.fill(x_, 0.f, n_);
  q_.fill(v_, 0.f, n_);
  q_.wait();
}

Integrator::~Integrator() {
  sycl::free(x_, q_);
  sycl::free(v_, q_);
}

void Integrator::kick(float dt) {
  q_.parallel_for(n_, [v = v_, dt](std::size_t i) { v[i] += dt; });
}

void Integrator::drift(float dt) {
  q_.parallel_for(n_, [x = x_, v = v_, dt](std::size_t i) { x[i] += v[i] * dt; });  // expect: unordered-commands
}

void Integrator::step(float dt) {
  kick(dt);
  drift(dt);
  q_.wait_and_throw();
}
