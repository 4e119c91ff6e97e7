#include <sycl/sycl.hpp>
SYCL_EXTERNAL int halve(float x) { return int(x / 2); }
