// The rows of a group race, though the source does not say how many there are.
// oracle: runs-silently
// Timing-dependent: the result rests on the order of the work-items.
#include <cstdlib>
#include <sycl/sycl.hpp>

int main(int argc, char** argv) {
  sycl::queue q;
  const size_t rows = std::atoi(argc > 1 ? argv[1] : "32");
  int* data = sycl::malloc_shared<int>(128, q);
  for (int i = 0; i < 128; ++i) data[i] = i % 64;
  q.submit([&](sycl::handler& h) {
    sycl::local_accessor<int> tile(64, h);
    h.parallel_for(sycl::nd_range<2>({rows, 2}, {rows, 2}), [=](sycl::nd_item<2> item) {
      int row = item.get_local_id(0), column = item.get_local_id(1);
      tile[row * 2 + column] = data[row * 2 + column];
      if (row > 0) data[row * 2 + column] = tile[(row - 1) * 2 + column];  // expect: kernel-data-race
    });
  }).wait();
  sycl::free(data, q);
}
