// Calls from the warning rows of the library table.
// oracle: compile-error
#include <sycl/sycl.hpp>
#include <cctype>
#include <cmath>
#include <cstring>
using std::lround;

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.single_task([=] {
    char text[4] = {'a', 'b', 0, 0};
    out[0] = int(std::strlen(text));  // expect: host-function-in-kernel
    out[1] = ::toupper(text[0]);  // expect: host-function-in-kernel
    out[2] = int(lround(out[0] * 0.5f));  // expect: host-function-in-kernel
  }).wait();
  sycl::free(out, q);
  return 0;
}
