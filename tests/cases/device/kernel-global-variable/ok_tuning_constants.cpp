// Mutable globals reach the kernel only as copies or as a specialization constant.
// oracle: ok
#include <sycl/sycl.hpp>
#include <array>

namespace tuning {
int radius = 1;
float bias = 0.5f;
constexpr sycl::specialization_id<int> taps_id{3};
constexpr int twice(int x) { return 2 * x; }
const int kScale = twice(2);
constexpr std::array<float, 3> kWindow{0.25f, 0.5f, 0.25f};
enum class Edge : int { Clamp, Wrap };
template <class T>
constexpr T kOne = T(1);
}  // namespace tuning

using namespace tuning;

struct Blur {
  static constexpr Edge edge = Edge::Clamp;
  static const int kPad = 1;
  const float* in;
  float* out;
  int size;
  int radius;
  float bias;

  void operator()(sycl::item<1> it, sycl::kernel_handler kh) const {
    static const float kSigns[2] = {1.f, -1.f};
    const int taps = kh.get_specialization_constant<taps_id>();
    float sum = bias * kSigns[0];
    for (int t = 0; t < taps; ++t) {
      const int j = int(it[0]) + t - radius * kPad;
      sum += kWindow[t] * in[edge == Edge::Clamp ? sycl::clamp(j, 0, size - 1) : (j + size) % size];
    }
    out[it[0]] = sum * kScale * kOne<float> * (sizeof(tuning::bias) / 4);
  }
};

int main() {
  sycl::queue q{sycl::property::queue::in_order{}};
  const int n = 40;
  float* in = sycl::malloc_device<float>(n, q);
  float* out = sycl::malloc_shared<float>(n, q);
  q.parallel_for(n, [in, bias = bias](sycl::id<1> i) { in[i] = 2 * bias; });
  q.submit([&](sycl::handler& h) {
    h.set_specialization_constant<taps_id>(2 * radius + 1);
    h.parallel_for(sycl::range<1>(n), Blur{in, out, n, radius, bias});
  }).wait();
  const bool good = out[9] == 6.f;
  sycl::free(in, q);
  sycl::free(out, q);
  return good ? 0 : 1;
}
