// The destructor of a kernel's local is device code.
// oracle: compile-error
#include <sycl/sycl.hpp>
#include <cstdio>
struct Trace {
  int id;
  ~Trace() { std::puts("done"); }  // expect: host-function-in-kernel
};

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.single_task([=] {
    Trace t{3};
    out[0] = t.id;
  }).wait();
  sycl::free(out, q);
  return 0;
}
