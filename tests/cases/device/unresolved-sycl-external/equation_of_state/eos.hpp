#pragma once
#include <sycl/sycl.hpp>

#ifdef SYCL_LANGUAGE_VERSION
#define HYDRO_DEVICE SYCL_EXTERNAL
#else
#define HYDRO_DEVICE
#endif

namespace hydro {
using real = float;
HYDRO_DEVICE real pressure(real density, real energy);
HYDRO_DEVICE real sound_speed(real density, real pressure);
}  // namespace hydro
