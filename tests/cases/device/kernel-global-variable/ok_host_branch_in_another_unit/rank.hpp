#pragma once
#include <sycl/sycl.hpp>

SYCL_EXTERNAL int rank();
SYCL_EXTERNAL int twice_int(int value);
