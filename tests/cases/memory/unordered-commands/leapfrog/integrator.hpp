#pragma once
#include <sycl/sycl.hpp>

class Integrator {
 public:
  explicit Integrator(std::size_t bodies);
  Integrator(const Integrator&) = delete;
  ~Integrator();
  void step(float dt);
  float position(std::size_t i) const { return x_[i]; }

 private:
  void kick(float dt);
  void drift(float dt);
  sycl::queue q_;
  std::size_t n_;
  float *x_, *v_;
};
