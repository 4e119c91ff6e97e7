// A global queue that is built from a named list looks like a function.
// oracle: ok
#include <sycl/sycl.hpp>
sycl::property_list ordered{sycl::property::queue::in_order()};
sycl::queue q(ordered);
int main() {
  int *cells = sycl::malloc_device<int>(8, q);
  auto clear = [=](auto i) { cells[i] = 0; };
  q.parallel_for(8, clear).wait();
  sycl::free(cells, q);
}
