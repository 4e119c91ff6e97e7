// A square buffer is larger than its array, which owns the overrun.
// oracle: run-fails
#include <sycl/sycl.hpp>
#include <array>

int main() {
  sycl::queue q;
  std::array<int, 48> cells{};
  sycl::buffer grid{cells.data(), sycl::range{8, 8}};  // expect: buffer-size-mismatch
  q.submit([&](sycl::handler &h) {
    sycl::accessor a{grid, h};
    h.parallel_for(sycl::range{8, 8}, [=](sycl::id<2> i) { a[i] = 1; });
  }).wait();
  return 0;
}
