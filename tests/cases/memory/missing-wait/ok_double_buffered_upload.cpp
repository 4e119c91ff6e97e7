// Two staging slots, each reused only after the event kept for it was waited for.
// oracle: ok
#include <sycl/sycl.hpp>
#include <array>
#include <numeric>

class Uploader {
 public:
  static constexpr std::size_t kChunk = 1024;

  explicit Uploader(sycl::queue q) : q_(q) {
    for (Slot& slot : slots_) slot.staging = sycl::malloc_host<int>(kChunk, q_);
  }
  Uploader(const Uploader&) = delete;
  ~Uploader() {
    for (Slot& slot : slots_) {
      slot.sent.wait();
      sycl::free(slot.staging, q_);
    }
  }

  void send(int* target, int first) {
    Slot& slot = slots_[turn_++ % slots_.size()];
    slot.sent.wait();
    std::iota(slot.staging, slot.staging + kChunk, first);
    slot.sent = q_.memcpy(target, slot.staging, kChunk * sizeof(int));
  }

 private:
  struct Slot {
    int* staging;
    sycl::event sent;
  };
  sycl::queue q_;
  std::array<Slot, 2> slots_;
  std::size_t turn_ = 0;
};

int main() {
  sycl::queue q;
  const int chunks = 6;
  int* data = sycl::malloc_shared<int>(chunks * Uploader::kChunk, q);
  {
    Uploader uploader(q);
    for (int c = 0; c < chunks; ++c) uploader.send(data + c * Uploader::kChunk, c * Uploader::kChunk);
  }
  const bool good = data[5000] == 5000;
  sycl::free(data, q);
  return good ? 0 : 1;
}
