#pragma once
#include <sycl/sycl.hpp>
#include <array>
#include <optional>
#include <tuple>
#include <vector>

namespace fem {
template <class T>
struct Strided {
  Strided(T* p, int s) : data(p), stride(s) {}
  Strided(const Strided& o) : data(o.data), stride(o.stride) {}
  T& operator[](std::size_t i) const { return data[i * stride]; }
  T* data;
  int stride;
};

struct Quadrature {
  Quadrature() = default;
  Quadrature(const Quadrature&) = default;
  ~Quadrature() = default;
  std::array<std::pair<float, float>, 2> points{{{-0.5f, 1.f}, {0.5f, 1.f}}};
  std::optional<float> cutoff;
  const std::vector<int>* host_owner = nullptr;
  static inline std::vector<int> registry;
};

struct Mesh {
  std::vector<int> cells;
  Quadrature rule;
};
}  // namespace fem

template <class T>
struct sycl::is_device_copyable<fem::Strided<T>> : std::true_type {};
