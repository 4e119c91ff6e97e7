// Two host addresses are subtracted, and neither is followed.
// oracle: ok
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
      const char *end = start + 64;
      *left = end - (start + 8);
    });
  }).wait();
  sycl::free(left, q);
}
