// The helper that reads is one of several that differ in the vector that they point to.
// oracle: run-fails
// Timing-dependent: the command may finish first.
#include <sycl/sycl.hpp>
float first(const float *values) { return values[0]; }
float first(const sycl::int2 *values) { return values[0].x(); }
float first(const sycl::float2 *values) { return values[0].x(); }
int main() {
  sycl::queue q;
  sycl::float2 *device = sycl::malloc_device<sycl::float2>(4, q), pairs[4] = {};
  q.fill(device, sycl::float2(1, 1), 4).wait();
  q.memcpy(pairs, device, sizeof pairs);
  const float seen = first(pairs);  // expect: missing-wait
  q.wait();
  sycl::free(device, q);
  return seen == 1 ? 0 : 1;
}
