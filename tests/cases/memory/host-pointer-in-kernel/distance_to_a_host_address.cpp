// The end comes from the host data, and the position from the accessor.
// oracle: runs-silently
#include <sycl/sycl.hpp>
#include <vector>
int main() {
  sycl::queue q;
  std::vector<char> text(64);
  const char *start = text.data();
  long *left = sycl::malloc_shared<long>(1, q);
  sycl::buffer<char> held(start, 64);
  q.submit([&](sycl::handler &h) {
    sycl::accessor letters(held, h, sycl::read_only);
    h.single_task([=] {
      const char *end = start + 64;  // expect: host-pointer-in-kernel
      *left = end - &letters[8];
    });
  }).wait();
  sycl::free(left, q);
}
