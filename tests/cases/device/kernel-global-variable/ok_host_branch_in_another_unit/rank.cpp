#include "rank.hpp"

int host_rank = 1;

int rank() {
#ifdef __SYCL_DEVICE_ONLY__
  return 0;
#else
  return host_rank;
#endif
}

#define TWICE(type) \
  type twice_##type(type value) { return 2 * value; }
TWICE(int)
