// `Count` is a `size_t`, so the overload with an alignment is the one that allocates.
// oracle: ok
#include <sycl/sycl.hpp>

template <class... Rest>
int *reserve(size_t count, Rest &&...rest) {
  return sycl::malloc_device<int>(count, rest...);
}

template <class... Rest>
int *reserve(size_t alignment, size_t count, Rest &&...rest) {
  return sycl::aligned_alloc_device<int>(alignment, count, rest...);
}

template <size_t Count>
void number(sycl::queue &q) {
  size_t alignment = 8;
  int *cells = reserve(alignment, Count, q);
  q.parallel_for(sycl::range<1>(Count), [=](sycl::id<1> i) { cells[i] = 1; }).wait();
  sycl::free(cells, q);
}

int main() {
  sycl::queue q;
  number<64>(q);
  return 0;
}
