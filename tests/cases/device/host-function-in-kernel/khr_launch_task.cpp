// A khr launch makes its callable device code.
// oracle: compile-error

#define __DPCPP_ENABLE_UNFINISHED_KHR_EXTENSIONS
#include <sycl/sycl.hpp>
#include <cstdlib>

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  sycl::khr::launch_task(q, [=] {
    out[0] = std::getenv("SEED") != nullptr;  // expect: host-function-in-kernel
  });
  q.wait();
  sycl::free(out, q);
  return 0;
}
