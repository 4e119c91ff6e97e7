// In the `atomic` mode, a subscript names an element without reading it. An unused `exchange` only stores.
// oracle: ok
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  sycl::buffer<int> cells{sycl::range<1>(4)}, spares{sycl::range<1>(4)};
  q.submit([&](sycl::handler &h) {
    auto out = cells.get_access<sycl::access::mode::atomic>(h);
    auto spare = spares.get_access<sycl::access::mode::atomic>(h);
    h.parallel_for(sycl::range<1>(4), [=](sycl::id<1> i) {
      sycl::atomic<int> cell = out[i];
      cell.store(0);
      spare[i].exchange(0);
    });
  });
  return cells.get_host_access()[0];
}
