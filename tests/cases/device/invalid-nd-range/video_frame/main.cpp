// 1080 rows are not a whole number of 16-row tiles.
// SYCL 2020, "SYCL functions for invoking kernels".
// oracle: runs-silently
#include <sycl/sycl.hpp>
#include "format.hpp"

using Format = video::FullHd;

void blank(sycl::queue& q, unsigned char* luma) {
  const sycl::range<2> frame{Format::height, Format::width};
  const sycl::range<2> tile{TILE_EDGE, TILE_EDGE};
  const sycl::nd_range<2> launch{frame, tile};  // expect: invalid-nd-range
  q.parallel_for(launch, [=](sycl::nd_item<2> it) { luma[it.get_global_linear_id()] = 16; }).wait();
}

void brighten(sycl::queue& q, unsigned char* luma) {
  sycl::range<2> frame{Format::height, Format::width};
  frame[0] = video::round_up(frame[0], TILE_EDGE);
  q.parallel_for(sycl::nd_range<2>{frame, {TILE_EDGE, TILE_EDGE}}, [=](sycl::nd_item<2> it) {
    const std::size_t y = it.get_global_id(0), x = it.get_global_id(1);
    if (y < Format::height) luma[y * Format::width + x] += 8;
  }).wait();
}

int main() {
  sycl::queue q;
  auto* luma = sycl::malloc_shared<unsigned char>(Format::width * Format::height, q);
  blank(q, luma);
  brighten(q, luma);
  const bool good = luma[0] == 24;
  sycl::free(luma, q);
  return good ? 0 : 1;
}
