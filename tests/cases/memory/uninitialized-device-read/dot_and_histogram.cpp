// Neither the reduction's result nor the atomic bins are ever cleared.
// SYCL 2020, "USM allocations"; "Reduction variables".
// Timing-dependent: fresh memory may happen to hold zeros.
// oracle: run-fails
#include <sycl/sycl.hpp>
#include <memory>
#include <vector>

template <class T>
auto device_array(sycl::queue& q, std::size_t n) {
  auto release = [&q](T* p) { sycl::free(p, q); };
  return std::unique_ptr<T, decltype(release)>(sycl::malloc_device<T>(n, q), release);
}

template <class T>
T read_back(sycl::queue& q, const T* p) {
  T value{};
  q.copy(p, &value, 1).wait();
  return value;
}

int sum(sycl::queue& q, const int* values, std::size_t n) {
  auto result = device_array<int>(q, 1);
  q.parallel_for(sycl::range<1>(n), sycl::reduction(result.get(), sycl::plus<>()), [=](sycl::id<1> i, auto& total) {  // expect: uninitialized-device-read
    total += values[i];
  });
  return read_back(q, result.get());
}

int count_even(sycl::queue& q, const int* values, std::size_t n) {
  auto owner = device_array<int>(q, 2);
  int* bins = owner.get();
  q.parallel_for(n, [=](std::size_t i) {
    sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(bins[values[i] % 2]).fetch_add(1);  // expect: uninitialized-device-read
  });
  return read_back(q, bins);
}

int main() {
  sycl::queue q{sycl::property::queue::in_order{}};
  const std::size_t n = 100;
  auto values = device_array<int>(q, n);
  q.parallel_for(n, [v = values.get()](std::size_t i) { v[i] = i; });
  for (int repeat = 0; repeat < 3; ++repeat)
    if (sum(q, values.get(), n) != 4950 || count_even(q, values.get(), n) != 50) return 1;
}
