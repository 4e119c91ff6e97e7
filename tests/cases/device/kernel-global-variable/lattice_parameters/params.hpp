#pragma once

namespace lbm {
extern float omega;
extern const float* weights;
inline constexpr int kDirections = 3;
static const int kShift[kDirections] = {-1, 0, 1};

struct Units {
  static inline float dx = 1.f;
  static constexpr float dt = 1.f;
};

void configure(float viscosity);
}  // namespace lbm
