// A later command makes the host data stale again.
// oracle: runs-silently
#include <sycl/sycl.hpp>
int main() {
  sycl::queue q;
  int total = 0;
  sycl::buffer<int> held(&total, 1);
  sycl::host_accessor{held}[0] = 1;
  q.submit([&](sycl::handler &h) {
    sycl::accessor sum(held, h);
    h.single_task([=] { sum[0] += 1; });
  }).wait();
  return total > 2;  // expect: buffer-host-data-access
}
