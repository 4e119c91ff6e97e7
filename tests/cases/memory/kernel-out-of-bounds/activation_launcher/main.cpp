// Two kernels share a launcher that rounds up, and one of them has no guard.
// SYCL 2020, "USM allocations".
// oracle: sanitizer
#include "launch.hpp"

static void ramp(float* x, int n, const sycl::nd_item<3>& item) {
  const int i = thread_index(item);
  if (i < n) x[i] = i - 10.f;
}

static void relu(float* x, const sycl::nd_item<3>& item) {
  const int i = thread_index(item);
  x[i] = sycl::fmax(x[i], 0.f);  // expect: kernel-out-of-bounds
}

int main() {
  sycl::queue q;
  const int features = 250;
  float* x = sycl::malloc_shared<float>(features, q);
  launch_1d(q, features, [=](sycl::nd_item<3> item) { ramp(x, features, item); });
  launch_1d(q, features, [=](sycl::nd_item<3> item) { relu(x, item); });
  const bool good = x[0] == 0 && x[11] == 1;
  sycl::free(x, q);
  return good ? 0 : 1;
}
