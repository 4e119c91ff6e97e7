// An update of a buffer that nothing has written, through a write accessor.
// oracle: runs-silently
// SYCL 2020, "Accessors".
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  sycl::buffer<int> b{sycl::range<1>(64)};
  q.submit([&](sycl::handler &h) {
    auto a = b.get_access<sycl::access_mode::write>(h);
    h.parallel_for(64, [=](auto i) {
      a[i] += 1;  // expect: uninitialized-device-read
    });
  }).wait();
  return 0;
}
