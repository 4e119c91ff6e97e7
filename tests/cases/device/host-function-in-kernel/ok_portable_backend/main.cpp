// One wrapper name with a host and a device overload; host calls only where the host runs them.
// oracle: ok
#include "config.hpp"
#include <random>

namespace mc {
struct Stream {
  std::minstd_rand engine;
  float random() { return std::uniform_real_distribution<float>(0.f, 1.f)(engine); }
  float sample() { return random() * random(); }
};

template <bool Verbose>
float walk(int seed, float (&time)[2]) {
  MC_REQUIRE(seed >= 0);
  Stream stream{std::minstd_rand(seed + 1)};
  if constexpr (Verbose) std::printf("seed %d\n", seed);
  return std::clamp(stream.sample(), time[0], time[1]);
}
}  // namespace mc

int main() {
  sycl::queue q;
  const int n = 64;
  float* out = sycl::malloc_shared<float>(n, q);
  mc::forall(mc::Serial{}, q, n, [=](int i) { out[i] = std::rand() % 2; });
  mc::forall(mc::Device{}, q, n, [=, salt = std::rand() % 7](int i) {
    float time[2] = {0.f, 1.f};
    out[i] += mc::walk<false>(i + salt, time);
  });
  float limits[2] = {0.f, 1.f};
  const bool good = out[3] <= 2.f && mc::walk<true>(1, limits) <= 1.f;
  sycl::free(out, q);
  return good ? 0 : 1;
}
