// A pure virtual member inherited through two levels.
// oracle: compile-error
#include <sycl/sycl.hpp>

struct Shape { virtual int area() const = 0; };
struct Flat : Shape {};
using Handle = const Flat *;
int measure(Handle s) { return s->area(); }  // expect: kernel-virtual-call

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  Handle shape = nullptr;
  q.single_task([=] { out[0] = measure(shape); }).wait();
  sycl::free(out, q);
  return 0;
}
