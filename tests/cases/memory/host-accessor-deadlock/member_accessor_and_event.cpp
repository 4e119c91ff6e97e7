// An object holds a host accessor while the thread waits for a writer.
// oracle: run-fails
#include <sycl/sycl.hpp>

struct View {
  sycl::host_accessor<int, 1> cells;
  explicit View(sycl::buffer<int> &b) : cells(b) {}
};

int main() {
  sycl::queue q;
  sycl::buffer<int> b{sycl::range<1>(4)};
  View view{b};
  view.cells[0] = 1;
  auto e = q.submit([&](sycl::handler &h) { sycl::accessor a{b, h}; h.single_task([=] { a[0] = 2; }); });
  e.wait();  // expect: host-accessor-deadlock
  return 0;
}
