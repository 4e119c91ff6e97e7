#include "params.hpp"

namespace lbm {
static const float kTable[kDirections] = {1.f / 6, 2.f / 3, 1.f / 6};
float omega = 1.f;
const float* weights = kTable;

void configure(float viscosity) { omega = 1.f / (3.f * viscosity + 0.5f); }
}  // namespace lbm
