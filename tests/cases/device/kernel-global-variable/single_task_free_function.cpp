// A free-function kernel reads a mutable global.
// oracle: runs-silently
#include <sycl/sycl.hpp>

namespace ex = sycl::ext::oneapi::experimental;
int offset = 3;
SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((ex::single_task_kernel))
void shift(int *p) { p[0] = offset; }  // expect: kernel-global-variable

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  out[0] = offset;
  sycl::free(out, q);
  return 0;
}
