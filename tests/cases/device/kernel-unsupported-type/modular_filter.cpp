// A wide product by typedef, and a window whose bound is a functor's field.
// oracle: compile-error
#include <sycl/sycl.hpp>
#include <cstdint>

#define MAX_TAPS 8

namespace ntt {
typedef unsigned __int128 wide_t;

inline std::uint64_t mul_mod(std::uint64_t a, std::uint64_t b, std::uint64_t m) {
  wide_t product = a;  // expect: kernel-unsupported-type
  product *= b;
  return static_cast<std::uint64_t>(product % m);
}

template <int Lanes>
class Convolve {
 public:
  Convolve(const std::uint64_t* in, std::uint64_t* out, int taps) : in_(in), out_(out), taps_(taps) {}

  void operator()(sycl::id<1> i) const {
    const int padded = Lanes * MAX_TAPS + 1;
    std::uint64_t partial[padded] = {};
    const int width = taps_ + 1;
    std::uint64_t window[width];  // expect: kernel-unsupported-type
    for (int t = 0; t < width; ++t) window[t] = in_[(i[0] + t) % 64];
    for (int t = 0; t < taps_; ++t) partial[t + 1] = partial[t] + mul_mod(window[t], window[t + 1], 998244353);
    out_[i] = partial[taps_];
  }

 private:
  const std::uint64_t* in_;
  std::uint64_t* out_;
  int taps_;
};
}  // namespace ntt

int main() {
  sycl::queue q;
  auto* in = sycl::malloc_shared<std::uint64_t>(64, q);
  auto* out = sycl::malloc_shared<std::uint64_t>(64, q);
  for (int i = 0; i < 64; ++i) in[i] = i;
  q.parallel_for(sycl::range<1>(64), ntt::Convolve<2>(in, out, 3)).wait();
  long double mean = 0;
  for (int i = 0; i < 64; ++i) mean += out[i] / 64.0L;
  sycl::free(in, q);
  sycl::free(out, q);
  return mean > 0 ? 0 : 1;
}
