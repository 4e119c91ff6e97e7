// Doubles slip into float helpers by a macro constant and by a literal in a template.
// SYCL 2020, "Optional kernel features".
// oracle: runs-silently
#include <sycl/sycl.hpp>
#include <cmath>

namespace dsp {
using sample_t = float;

constexpr sample_t kNyquist = 44100.0 / 2.0;

inline sample_t phase(sample_t position) {
  return position * M_PI;  // expect: implicit-fp64
}

template <class T>
T hann(T position) {
  const T half = 0.5;
  const T wave = sycl::cos(T(2.0) * phase(position));
  return half - wave * 0.5;  // expect: implicit-fp64
}

struct Window {
  sample_t* samples;
  int length;

  void operator()(sycl::id<1> i) const {
    const sample_t position = i[0] / static_cast<sample_t>(length);
    samples[i] = hann(position) * static_cast<float>(1.0) + 0.f * kNyquist;
  }
};

inline float decibels(float amplitude) { return 20.0 * std::log10(amplitude); }
}  // namespace dsp

int main() {
  sycl::queue q;
  const int length = 128;
  auto* samples = sycl::malloc_shared<dsp::sample_t>(length, q);
  q.parallel_for(sycl::range<1>(length), dsp::Window{samples, length}).wait();
  const bool good = std::fabs(dsp::decibels(samples[length / 2])) < 0.01;
  sycl::free(samples, q);
  return good ? 0 : 1;
}
