// Tasks keep their data alive by shared_ptr or by move, or use an object whose destructor waits.
// oracle: ok
#include <sycl/sycl.hpp>
#include <memory>
#include <numeric>
#include <vector>

static int g_frames = 0;

class Recorder {
 public:
  Recorder(sycl::queue& q, long& checksum) : q_(q), checksum_(checksum) {}
  ~Recorder() { last_.wait(); }

  void record(const int* device, std::size_t n) {
    auto frame = std::make_shared<std::vector<int>>(n);
    sycl::event copied = q_.copy(device, frame->data(), n, last_);
    std::vector<int> weights{1, 2};
    constexpr int kBias = 0;
    last_ = q_.submit([&](sycl::handler& h) {
      h.depends_on(copied);
      h.host_task([&, frame, weights = std::move(weights)] {
        long sum = kBias;
        std::for_each(frame->begin(), frame->end(), [&](int v) { sum += v * weights[1]; });
        checksum_ += sum;
        ++g_frames;
      });
    });
  }

 private:
  sycl::queue& q_;
  long& checksum_;
  sycl::event last_;
};

int main() {
  sycl::queue q;
  int* field = sycl::malloc_device<int>(10, q);
  q.fill(field, 1, 10).wait();
  long checksum = 0;
  {
    Recorder recorder(q, checksum);
    recorder.record(field, 10);
    recorder.record(field, 10);
  }
  sycl::free(field, q);
  return checksum == 40 && g_frames == 2 ? 0 : 1;
}
