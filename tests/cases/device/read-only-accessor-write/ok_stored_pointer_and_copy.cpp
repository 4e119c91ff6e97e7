// Writing through a stored pointer, and to a copy of an element.
// oracle: ok
#include <sycl/sycl.hpp>

struct Slot { int *p; int v; };

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  Slot slot{out, 1};
  sycl::buffer<Slot> b{&slot, 1};
  q.submit([&](sycl::handler &h) {
    sycl::accessor a{b, h, sycl::read_only};
    h.single_task([=] {
      auto copy = a[0];
      copy.v++;
      *a[0].p = copy.v;
      a[0].p[1] = 2;
    });
  }).wait();
  sycl::free(out, q);
  return 0;
}
