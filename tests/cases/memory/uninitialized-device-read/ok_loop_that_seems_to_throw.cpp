// Where every iteration seems to throw, what the loop leaves behind is unknown.
// oracle: ok
#include <stdexcept>
#include <sycl/sycl.hpp>

void convert(int *cell, int kind) {
  if (kind == 0) throw std::invalid_argument("no such kind");
  *cell = kind;
}

int main(int argc, char **) {
  sycl::queue q;
  int count = argc - 1;
  int *staged = sycl::malloc_host<int>(count + 1, q), *cells = sycl::malloc_device<int>(count + 1, q);
  for (int i = 0; i < count; ++i) convert(staged + i, 0);
  q.memcpy(cells, staged, count * sizeof(int)).wait();
  sycl::free(staged, q);
  sycl::free(cells, q);
}
