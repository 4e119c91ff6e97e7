// Advice is given for an array inside a stack object.
// oracle: runs-silently
// SYCL 2020, "SYCL functions for explicit memory operations".
#include <sycl/sycl.hpp>

struct Frame { int pixels[64]; };

int main() {
  sycl::queue q;
  Frame f{};
  q.submit([&](sycl::handler &h) {
    h.mem_advise(f.pixels, sizeof f.pixels, 0);  // expect: host-pointer-in-usm-call
  }).wait();
  return 0;
}
