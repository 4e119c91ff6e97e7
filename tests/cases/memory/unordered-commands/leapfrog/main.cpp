// The member queue has a handler and a property, but not `in_order`.
// SYCL 2020, "SYCL command groups and execution order".
// Timing-dependent: the kernels may happen to run in order.
// oracle: run-fails
#include "integrator.hpp"

int main() {
  const std::size_t n = 1 << 20;
  Integrator integrator(n);
  for (int t = 0; t < 20; ++t) integrator.step(1.f);
  for (std::size_t i = 0; i < n; ++i)
    if (integrator.position(i) != 210.f) return 1;
}
