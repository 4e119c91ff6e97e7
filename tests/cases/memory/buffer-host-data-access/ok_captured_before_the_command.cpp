// The kernel copies `seed` before its command can change the buffer.
// oracle: ok
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int seed = 3;
  {
    sycl::buffer<int> cell{&seed, 1};
    q.submit([&](sycl::handler &h) {
      sycl::accessor out{cell, h, sycl::read_write};
      h.single_task([=] { out[0] += seed; });
    });
  }
  return seed - 6;
}
