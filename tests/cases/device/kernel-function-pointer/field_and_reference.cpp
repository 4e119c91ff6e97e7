// Calls through a function pointer field and a function reference.
// oracle: compile-error
#include <sycl/sycl.hpp>

int inc(int x) { return x + 1; }
struct Ops { int (*apply)(int); };
int call(int (&f)(int), int x) { return f(x); }  // expect: kernel-function-pointer

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.single_task([=] {
    Ops ops{inc};
    out[0] = ops.apply(1);  // expect: kernel-function-pointer
    out[1] = call(inc, 2);
  }).wait();
  sycl::free(out, q);
  return 0;
}
