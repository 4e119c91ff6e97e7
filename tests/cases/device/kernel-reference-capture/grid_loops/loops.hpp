#pragma once
#include <sycl/sycl.hpp>

namespace grid {
inline sycl::queue& stream() {
  static sycl::queue q{sycl::property::queue::in_order{}};
  return q;
}

struct Box {
  int nx, ny;
  std::size_t cells() const { return std::size_t(nx) * ny; }
};

template <class F>
void ParallelFor(const Box& box, const F& f) {
  stream().submit([&](sycl::handler& h) {
    h.parallel_for(sycl::range<2>(box.ny, box.nx), [=](sycl::item<2> it) { f(int(it[1]), int(it[0])); });
  });
}

template <class F>
void LoopOnCpu(const Box& box, const F& f) {
  stream().wait();
  for (int j = 0; j < box.ny; ++j)
    for (int i = 0; i < box.nx; ++i) f(i, j);
}
}  // namespace grid
