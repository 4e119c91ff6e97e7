// Literals that become float before any run-time arithmetic.
// oracle: ok
#include <sycl/sycl.hpp>

float mix(float a, float w) { return a * w; }

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.single_task([=] {
    constexpr float third = 1.0f / 3.0;
    float x = 0.5;
    out[0] = int(mix(x, 0.25) * float(2.0) + x * static_cast<float>(1e3) + third);
  }).wait();
  sycl::free(out, q);
  return 0;
}
