// A launch through the experimental free function, behind a namespace alias.
// oracle: compile-error
#include <sycl/sycl.hpp>
#include <ctime>
namespace exp_ = sycl::ext::oneapi::experimental;

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  exp_::nd_launch(q, sycl::nd_range<1>{64, 16}, [=](sycl::nd_item<1> it) {
    out[it.get_global_id(0)] = int(::time(nullptr));  // expect: host-function-in-kernel
  });
  q.wait();
  sycl::free(out, q);
  return 0;
}
