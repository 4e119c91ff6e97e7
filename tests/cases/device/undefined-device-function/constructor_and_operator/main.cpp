// A constructor and an operator have their bodies in another file.
// oracle: compile-error
#include <sycl/sycl.hpp>
#include "fixed.hpp"

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.single_task([=] {
    Fixed a(3);  // expect: undefined-device-function
    out[0] = a * 2;  // expect: undefined-device-function
  }).wait();
  sycl::free(out, q);
  return 0;
}
