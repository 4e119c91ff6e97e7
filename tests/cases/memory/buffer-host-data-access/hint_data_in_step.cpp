// The host data is touched only where it cannot be stale.
// oracle: runs-silently
#include <sycl/sycl.hpp>
#include <vector>
int after_a_host_accessor(sycl::queue &q) {
  std::vector<int> counts(16);
  sycl::buffer held(counts);
  q.submit([&](sycl::handler &h) {
    sycl::accessor count(held, h);
    h.parallel_for(16, [=](auto i) { count[i] += 1; });
  });
  sycl::host_accessor done(held, sycl::read_only);
  return counts[0];  // allow: buffer-host-data-access
}
int with_an_unused_buffer() {
  int total = 0;
  sycl::buffer<int> spare(&total, 1);
  total = 1;  // allow: buffer-host-data-access
  return total;
}
int after_the_last_reader(sycl::queue &q) {
  int *table = new int[4]{1, 1, 1, 1}, *first = sycl::malloc_shared<int>(1, q);
  sycl::buffer<int> held(table, 4);  // allow: buffer-host-data-access
  q.submit([&](sycl::handler &h) {
    sycl::accessor in(held, h, sycl::read_only);
    h.single_task([=] { *first = in[0]; });
  }).wait();
  delete[] table;
  const int result = *first;
  sycl::free(first, q);
  return result;
}
int main() {
  sycl::queue q;
  return after_a_host_accessor(q) + with_an_unused_buffer() + after_the_last_reader(q) == 3 ? 0 : 1;
}
