// A branch under a plain false condition is still compiled.
// oracle: compile-error
#include <sycl/sycl.hpp>
#include <iostream>
using namespace std;

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.single_task([=] {
    if (false) cout << "never";  // expect: host-function-in-kernel
    out[0] = 1;
  }).wait();
  sycl::free(out, q);
  return 0;
}
