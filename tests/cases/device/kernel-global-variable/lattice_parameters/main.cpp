// Settings kept in globals: an extern, a pointer to const, and an inline static member.
// oracle: compile-error
#include <sycl/sycl.hpp>
#include "params.hpp"

namespace lbm {
inline float equilibrium(int d, float rho) {
  const float w = weights[d];  // expect: kernel-global-variable
  const float speed = Units::dx / Units::dt;  // expect: kernel-global-variable
  return w * rho * (1 + kShift[d] * speed) + 0 * weights[0];
}

inline float relax(float f, float target, float omega) { return f + omega * (target - f); }

void collide(sycl::queue& q, float* f, int cells) {
  q.parallel_for(sycl::range<2>(cells, kDirections), [=](sycl::item<2> it) {
    float& value = f[it.get_linear_id()];
    value = relax(value, equilibrium(it[1], 1.f), omega);  // expect: kernel-global-variable
  }).wait();
}
}  // namespace lbm

int main() {
  sycl::queue q;
  lbm::configure(0.1f);
  float* f = sycl::malloc_device<float>(100 * lbm::kDirections, q);
  q.fill(f, 0.f, 100 * lbm::kDirections).wait();
  lbm::collide(q, f, 100);
  sycl::free(f, q);
}
