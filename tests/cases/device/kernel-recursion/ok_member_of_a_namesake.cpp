// A class holds one of the same name from another namespace.
// oracle: ok
#include <sycl/sycl.hpp>

namespace inner {
struct Cell {
  int value;
  Cell(int value) : value(value) {}
};
}  // namespace inner

struct Cell {
  inner::Cell held;
  Cell(int value) : held(value) {}
};

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(1, q);
  q.single_task([=] { *out = Cell(3).held.value; }).wait();
  sycl::free(out, q);
}
