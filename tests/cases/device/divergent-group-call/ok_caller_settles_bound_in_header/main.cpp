// The only caller of a header's function makes the bound a multiple of the group's size.
// oracle: ok
#include "sweep.hpp"

int main(int argc, char **) {
  sycl::queue q;
  int count = argc * 128;
  int *cells = sycl::malloc_shared<int>(count, q);
  sweep(q, cells, count);
  sycl::free(cells, q);
}
