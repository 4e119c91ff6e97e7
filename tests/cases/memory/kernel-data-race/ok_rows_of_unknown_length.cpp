// A length that is only known to be a power of two must not be taken for a tiny one.
// oracle: ok
#include <cstdlib>
#include <sycl/sycl.hpp>

// `bits` is at least 6.
void sum_columns(sycl::queue& q, int* sums, int bits) {
  const int length = 1 << bits;
  q.submit([&](sycl::handler& h) {
    sycl::local_accessor<int> rows(4 * length, h);
    h.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
      int id = item.get_local_id(0);
      for (int row = 0; row < 4; ++row) {
        if (id < length) rows[row * length + id] = 1;
      }
      sycl::group_barrier(item.get_group());
      for (int row = 1; row < 4; ++row) rows[row * length + id] += rows[(row - 1) * length + id];
      sums[id] = rows[3 * length + id];
    });
  }).wait();
}

int main(int argc, char** argv) {
  sycl::queue q;
  int* sums = sycl::malloc_shared<int>(64, q);
  sum_columns(q, sums, std::atoi(argc > 1 ? argv[1] : "6"));
  sycl::free(sums, q);
}
