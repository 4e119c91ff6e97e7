// Moved-from owners, a move assignment that swaps, and levels freed one by one.
// oracle: ok
#include <sycl/sycl.hpp>
#include <utility>
#include <vector>

class Level {
 public:
  Level(sycl::queue q, std::size_t n) : q_(q), n_(n), data_(sycl::malloc_shared<float>(n, q)) {}
  Level(Level&& other) noexcept : q_(other.q_), n_(other.n_), data_(std::exchange(other.data_, nullptr)) {}
  Level& operator=(Level&& other) noexcept {
    std::swap(n_, other.n_);
    std::swap(data_, other.data_);
    return *this;
  }
  ~Level() {
    if (data_) sycl::free(data_, q_);
  }
  float* data() const { return data_; }
  std::size_t size() const { return n_; }

 private:
  sycl::queue q_;
  std::size_t n_;
  float* data_;
};

Level coarsen(sycl::queue& q, Level fine) {
  Level coarse(q, fine.size() / 2);
  q.parallel_for(coarse.size(), [in = fine.data(), out = coarse.data()](std::size_t i) {
    out[i] = in[2 * i] + in[2 * i + 1];
  }).wait();
  return coarse;
}

static void release(float*& p, sycl::queue& q) {
  sycl::free(p, q);
  p = nullptr;
}

int main() {
  sycl::queue q;
  Level level(q, 64);
  q.fill(level.data(), 1.f, level.size()).wait();
  while (level.size() > 1) level = coarsen(q, std::move(level));

  float* history[3];
  for (float*& slot : history) slot = sycl::malloc_shared<float>(1, q);
  *history[0] = level.data()[0];
  for (int i = 1; i < 3; ++i) {
    *history[i] = *history[i - 1];
    release(history[i - 1], q);
  }
  const bool good = *history[2] == 64.f;
  for (float*& slot : history) release(slot, q);
  return good ? 0 : 1;
}
