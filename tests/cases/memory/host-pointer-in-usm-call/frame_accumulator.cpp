// A heap member is cleared through a handler, and a plain member is a reduction variable.
// SYCL 2020, "SYCL functions for explicit memory operations"; "Reduction variables".
// oracle: runs-silently
#include <sycl/sycl.hpp>
#include <memory>

class Accumulator {
 public:
  explicit Accumulator(std::size_t pixels)
      : pixels_(pixels), mirror_(std::make_unique<int[]>(pixels)), frame_(sycl::malloc_shared<int>(pixels, q_)) {}
  Accumulator(const Accumulator&) = delete;
  ~Accumulator() { sycl::free(frame_, q_); }

  void reset() {
    q_.submit([&](sycl::handler& h) { h.memset(frame_, 0, bytes()); });
    q_.submit([&](sycl::handler& h) { h.memset(mirror_.get(), 0, bytes()); });  // expect: host-pointer-in-usm-call
    q_.wait();
  }

  void load(int level) {
    for (std::size_t i = 0; i < pixels_; ++i) mirror_[i] = level;
    q_.copy(mirror_.get(), frame_, pixels_).wait();  // expect: pageable-host-copy
  }

  int total() {
    stats_.sum = 0;
    auto sum = sycl::reduction(&stats_.sum, sycl::plus<int>());  // expect: host-pointer-in-usm-call
    q_.parallel_for(sycl::range<1>(pixels_), sum, [frame = frame_](sycl::id<1> i, auto& s) { s += frame[i]; }).wait();
    return stats_.sum;
  }

 private:
  std::size_t bytes() const { return pixels_ * sizeof(int); }
  struct Stats {
    int sum;
  };
  sycl::queue q_;
  std::size_t pixels_;
  std::unique_ptr<int[]> mirror_;
  int* frame_;
  Stats stats_{};
};

int main() {
  Accumulator accumulator(128);
  accumulator.reset();
  accumulator.load(2);
  return accumulator.total() == 256 ? 0 : 1;
}
