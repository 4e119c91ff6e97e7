// Reads after update_host, and of data that no command writes.
// oracle: ok
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int src[4] = {1, 2, 3, 4}, dst[4] = {};
  sycl::buffer<int> in{src, 4}, res{dst, 4};
  q.submit([&](sycl::handler &h) {
    sycl::accessor a{in, h, sycl::read_only};
    sycl::accessor b{res, h, sycl::write_only};
    h.parallel_for(4, [=](auto i) { b[i] = a[i]; });
  });
  q.submit([&](sycl::handler &h) { sycl::accessor b{res, h, sycl::read_only}; h.update_host(b); }).wait();
  if (dst[1] != src[1]) return 1;
  return 0;
}
