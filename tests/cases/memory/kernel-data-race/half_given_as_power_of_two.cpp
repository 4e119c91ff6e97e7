// The distance to the partner comes from a shift by an unknown count.
// oracle: runs-silently
// Timing-dependent: the result rests on the order of the work-items.
#include <cstdlib>
#include <sycl/sycl.hpp>

int main(int argc, char** argv) {
  sycl::queue q;
  const int bits = std::atoi(argc > 1 ? argv[1] : "6");
  int* data = sycl::malloc_shared<int>(128, q);
  for (int i = 0; i < 128; ++i) data[i] = i % 64;
  q.submit([&](sycl::handler& h) {
    sycl::local_accessor<int> tile(64, h);
    h.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
      int id = item.get_local_id(0);
      for (int i = id; i < 1 << bits; i += item.get_local_range(0)) tile[i] = data[i];
      if (id < (1 << bits) / 8) data[id] = tile[id + (1 << bits) / 8];  // expect: kernel-data-race
    });
  }).wait();
  sycl::free(data, q);
}
