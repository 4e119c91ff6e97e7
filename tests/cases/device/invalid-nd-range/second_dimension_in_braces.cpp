// Constants from a macro and an enumerator do not divide in one dimension.
// oracle: runs-silently
// SYCL 2020, "SYCL functions for invoking kernels".
#include <sycl/sycl.hpp>

#define ROWS 4
enum { Cols = 10, Tile = 4 };

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  sycl::nd_range<2> shape{{ROWS, Cols}, {Tile, Tile}};  // expect: invalid-nd-range
  q.parallel_for(shape, [=](sycl::nd_item<2> it) { out[it.get_global_linear_id()] = 1; }).wait();
  sycl::free(out, q);
  return 0;
}
