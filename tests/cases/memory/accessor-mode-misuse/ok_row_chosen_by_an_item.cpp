// A one-dimensional item picks a row, and the second subscript stores to it.
// oracle: ok
#include <sycl/sycl.hpp>
int main() {
  sycl::queue q;
  int cells[4][4] = {};
  {
    sycl::buffer<int, 2> grid(&cells[0][0], sycl::range<2>(4, 4));
    q.submit([&](sycl::handler &h) {
      sycl::accessor out(grid, h, sycl::write_only);
      h.parallel_for(sycl::range<1>(4), [=](sycl::item<1> row) {
        for (size_t column = 0; column < 4; ++column) out[row][column] = 1;
      });
    });
  }
  return cells[3][3] == 1 ? 0 : 1;
}
