// A checking macro throws inside a call operator that a kernel uses.
// oracle: compile-error
#include <sycl/sycl.hpp>
#include "matrix.hpp"

int main() try {
  sycl::queue q;
  float* storage = sycl::malloc_shared<float>(64, q);
  const auto m = la::MatrixView<float>{storage, 1, 64}.reshaped(8, 8);
  q.parallel_for(sycl::range<2>(8, 8), [=](sycl::item<2> it) {
    constexpr std::size_t tile = la::tile_for(8);
    m(it[0], it[1]) = it[0] / tile == it[1] / tile;
  }).wait();
  sycl::free(storage, q);
  return 0;
} catch (const std::exception&) {
  return 1;
}
