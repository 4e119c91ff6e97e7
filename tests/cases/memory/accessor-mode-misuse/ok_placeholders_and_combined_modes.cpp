// A placeholder that is required, two accessors whose modes combine, and a host task with its own tag.
// oracle: ok
#include <sycl/sycl.hpp>
#include <vector>

template <class Accessor>
void store(const Accessor& out, std::size_t i, float value) {
  float* cell = &out[i];
  *cell = value;
}

class Normaliser {
 public:
  explicit Normaliser(std::vector<float>& data) : buffer_(data), all_(buffer_) {}

  void shift(float by) {
    q_.submit([&](sycl::handler& h) {
      h.require(all_);
      h.parallel_for(all_.size(), [all = all_, by](sycl::id<1> i) { all[i] += by; });
    });
  }

  void square() {
    q_.submit([&](sycl::handler& h) {
      sycl::accessor in(buffer_, h, sycl::read_only);
      sycl::accessor out(buffer_, h, sycl::write_only);
      h.parallel_for(out.get_range(), [=](sycl::id<1> i) { out[i] *= in[i]; });
    });
  }

  float first_after_reset() {
    float seen = 0;
    q_.submit([&](sycl::handler& h) {
      sycl::accessor data(buffer_, h, sycl::read_only_host_task);
      h.host_task([data, &seen] { seen = data[0]; });
    });
    q_.submit([&](sycl::handler& h) {
      sycl::accessor out(buffer_, h, sycl::write_only);
      h.parallel_for(out.size(), [=](std::size_t i) {
        store(out, i, 1.f);
        out[i] += 1.f;
      });
    }).wait();
    return seen;
  }

 private:
  sycl::queue q_;
  sycl::buffer<float> buffer_;
  sycl::accessor<float> all_;
};

int main() {
  std::vector<float> data(16, 1.f);
  Normaliser normaliser(data);
  normaliser.shift(2.f);
  normaliser.square();
  return normaliser.first_after_reset() == 9.f ? 0 : 1;
}
