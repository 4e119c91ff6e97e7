// A parameter that is a reference behind an alias reads nothing.
// oracle: ok
#include <sycl/sycl.hpp>

using Cell = int &;
void assign(Cell cell, int value) { cell = value; }

int main() {
  sycl::queue q;
  int *cells = sycl::malloc_shared<int>(8, q);
  q.parallel_for(8, [=](sycl::id<1> i) { assign(cells[i], 3); }).wait();
  int last = cells[7];
  sycl::free(cells, q);
  return last == 3 ? 0 : 1;
}
