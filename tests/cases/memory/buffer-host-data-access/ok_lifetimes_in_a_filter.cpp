// Host data is read under a buffer that only reads it, after update_host, and after the buffer is reset.
// oracle: ok
#include <sycl/sycl.hpp>
#include <memory>
#include <optional>
#include <vector>

class Fir {
 public:
  explicit Fir(const std::vector<float>& taps) : taps_(taps.data(), sycl::range<1>(taps.size())) {}

  void attach(std::vector<float>& signal) {
    signal_ = std::make_unique<sycl::buffer<float>>(signal.data(), sycl::range<1>(signal.size()));
  }
  void detach() { signal_.reset(); }

  void apply() {
    q_.submit([&](sycl::handler& h) {
      sycl::accessor taps(taps_, h, sycl::read_only);
      sycl::accessor signal(*signal_, h, sycl::read_write);
      h.parallel_for(signal_->get_range(), [=](sycl::id<1> i) { signal[i] *= taps[0] + taps[1]; });
    });
  }

  void publish() {
    q_.submit([&](sycl::handler& h) {
      sycl::accessor signal(*signal_, h, sycl::read_only);
      h.update_host(signal);
    }).wait();
  }

 private:
  sycl::queue q_;
  sycl::buffer<float> taps_;
  std::unique_ptr<sycl::buffer<float>> signal_;
};

int main() {
  const std::vector<float> taps{1.5f, 0.5f};
  std::vector<float> signal(64, 1.f);
  Fir fir(taps);
  fir.attach(signal);
  fir.apply();
  const float gain = taps[0] + taps[1];
  fir.publish();
  const float once = signal[0];
  fir.apply();
  fir.detach();
  signal[1] = 0;
  return once == gain && signal[0] == gain * gain ? 0 : 1;
}
