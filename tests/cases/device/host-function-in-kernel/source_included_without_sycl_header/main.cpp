// This unit shows no sign of SYCL: a scan cannot tell which header brings it for the included source.
// oracle: runs-silently
#include <cstdlib>

#define RUNTIME_HEADER <sycl/sycl.hpp>
#include RUNTIME_HEADER

static int noise() { return std::rand(); }  // expect: host-function-in-kernel

#include "fill.cc"

int main() { fill(); }
