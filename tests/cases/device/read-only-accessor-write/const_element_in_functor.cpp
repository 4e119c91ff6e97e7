// An increment through an accessor of const elements held by a functor.
// oracle: compile-error
#include <sycl/sycl.hpp>

template <class T> using In = sycl::accessor<const T, 2>;
struct Bump {
  In<int> grid;
  void operator()(sycl::id<2> i) const { ++grid[i[0]][i[1]]; }  // expect: read-only-accessor-write
};

int main() {
  sycl::queue q;
  int cells[16] = {};
  sycl::buffer<int, 2> b{cells, sycl::range<2>(4, 4)};
  q.submit([&](sycl::handler &h) { h.parallel_for(sycl::range<2>(4, 4), Bump{In<int>(b, h)}); });
  return 0;
}
