#pragma once
#include <sycl/sycl.hpp>

class Field {
 public:
  explicit Field(int n);
  Field(const Field&) = delete;
  ~Field();

 protected:
  sycl::queue queue_{sycl::property::queue::in_order{}};
  int n_;
  float* now_;
  float* next_;
};

class HeatSolver : public Field {
 public:
  using Field::Field;
  void step();
  void cool();

 private:
  static constexpr float kAlpha = 0.1f;
  static float laplace(const float* u, int i) { return u[i - 1] - 2 * u[i] + u[i + 1]; }
  float ambient_ = 20.f;
};
