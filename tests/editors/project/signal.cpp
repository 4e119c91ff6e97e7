#include <sycl/sycl.hpp>

float smooth(const float *samples, int i) {
  return (samples[i] + samples[i + 1]) / 2;
}

float first_level(sycl::queue &q, const float *samples, float *result, int n) {
  float *levels = sycl::malloc_device<float>(n, q);
  q.parallel_for<class Smooth>(n, [=](sycl::id<1> i) {
    levels[i] = smooth(samples, i);
  }).wait();

  q.memcpy(result, levels, n * sizeof(float));
  float first = result[0];

  q.wait();
  sycl::free(levels, q);
  return first;
}
