// Neighbours stay inside by ghost cells, a shorter range, a wrap, a guard in the launcher or in a callee.
// oracle: ok
#include <sycl/sycl.hpp>

template <class F>
void for_each_index(sycl::queue& q, std::size_t n, F f) {
  const std::size_t rounded = (n / 64 + 1) * 64;
  q.parallel_for(sycl::nd_range<1>(rounded, 64), [=](sycl::nd_item<1> it) {
    for (std::size_t i = it.get_global_id(0); i < n; i += it.get_global_range(0)) f(i);
  });
}

struct Line {
  float* cells;
  long size;
  bool holds(long i) const { return i >= 0 && i < size; }
  float at_or_zero(long i) const { return holds(i) ? cells[i] : 0.f; }
  float periodic(long i) const { return cells[(i + size) % size]; }
};

int main() {
  sycl::queue q{sycl::property::queue::in_order{}};
  constexpr std::size_t n = 100, halo = 1;
  float* padded = sycl::malloc_device<float>(n + 2 * halo, q);
  float* u = padded + halo;
  float* flux = sycl::malloc_device<float>(n, q);
  float* out = sycl::malloc_shared<float>(n, q);
  const Line line{flux, n};

  for_each_index(q, n + 2 * halo, [=](std::size_t i) { padded[i] = i; });
  q.parallel_for(n, [=](sycl::id<1> id) {
    const long i = id[0];
    flux[i] = u[i + 1] - u[i - 1];
  });
  for_each_index(q, n, [=](std::size_t i) { out[i] = line.at_or_zero(i + 1) + line.periodic(long(i) - 1); });
  q.parallel_for(n - 1, [=](std::size_t i) { out[i] += flux[i + 1]; });
  q.parallel_for(sycl::nd_range<1>(128, 64), [=](sycl::nd_item<1> it) {
    const std::size_t i = it.get_global_id(0);
    const bool active = i < n;
    const float v = flux[sycl::min(i, n - 1)];
    if (active) out[i] += v;
  });
  q.wait();

  const bool good = out[0] == 8.f && out[n - 1] == 4.f;
  sycl::free(padded, q);
  sycl::free(flux, q);
  sycl::free(out, q);
  return good ? 0 : 1;
}
