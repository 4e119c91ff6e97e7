// `download` was blocking in the CUDA original; here the loop tests a value that has not arrived.
// SYCL 2020, "Host-device coordination".
// Timing-dependent: the copy may finish first.
// oracle: run-fails
#include "stream.hpp"

struct Progress {
  float error = 1e9f;
  int iterations = 0;
};

int main() {
  Stream stream;
  const std::size_t n = 1 << 20;
  float* error = sycl::malloc_device<float>(n, stream.native());
  stream.launch(n, [=](std::size_t i) { error[i] = 16.f; });

  Progress progress;
  for (int k = 0; k < 50; ++k) {
    stream.launch(n, [=](std::size_t i) { error[i] *= 0.5f; });
    stream.download(&progress.error, error, 1);
    stream.check_errors();
    ++progress.iterations;
    if (progress.error <= 1.f) break;  // expect: missing-wait
  }

  stream.synchronize();
  sycl::free(error, stream.native());
  return progress.iterations == 4 ? 0 : 1;
}
