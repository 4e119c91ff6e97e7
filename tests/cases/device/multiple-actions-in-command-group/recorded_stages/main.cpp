// Two helpers each record a kernel on one handler.
// oracle: run-fails
#include "stages.hpp"

class Mixer {
 public:
  explicit Mixer(std::size_t frames) : block_{sycl::malloc_shared<float>(frames, q_), frames} {
    last_ = q_.fill(block_.samples, 0.75f, frames);
  }
  ~Mixer() {
    q_.wait();
    sycl::free(block_.samples, q_);
  }

  float process(float gain) {
    last_ = q_.submit([&](sycl::handler& cgh) {
      audio::after(cgh, {last_});
      audio::record_gain(cgh, block_, gain);
      audio::record_clip(cgh, block_);  // expect: multiple-actions-in-command-group
    });
    last_.wait();
    return block_.samples[0];
  }

 private:
  sycl::queue q_;
  audio::Block block_;
  sycl::event last_;
};

int main() { return Mixer(256).process(2.f) == 1.f ? 0 : 1; }
