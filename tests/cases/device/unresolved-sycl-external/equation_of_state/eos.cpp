#include "eos.hpp"

namespace hydro {
constexpr real kGamma = 1.4f;

float pressure(const float rho, const float e) { return (kGamma - 1) * rho * e; }

// This gained a parameter, and the header did not.
HYDRO_DEVICE real sound_speed(real density, real pressure, real floor) {
  return sycl::sqrt(kGamma * pressure / sycl::fmax(density, floor));
}
}  // namespace hydro
