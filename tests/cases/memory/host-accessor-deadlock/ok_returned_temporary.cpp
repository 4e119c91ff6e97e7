// A host accessor that a helper returns, and nobody keeps, ends with its statement.
// oracle: ok
#include <sycl/sycl.hpp>

struct Cells {
  sycl::buffer<int> buffer{sycl::range<1>(1)};
  auto on_host() { return buffer.get_host_access(); }
};

int main() {
  sycl::queue q;
  Cells cells;
  cells.on_host()[0] = 1;
  q.submit([&](sycl::handler &h) {
    sycl::accessor cell(cells.buffer, h, sycl::read_write);
    h.single_task([=] { cell[0] += 1; });
  });
  q.wait();
  return cells.on_host()[0] == 2 ? 0 : 1;
}
