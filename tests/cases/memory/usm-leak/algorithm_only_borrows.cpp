// A parallel algorithm uses its range, and does not free it.
// oracle: runs-silently
#include <sycl/sycl.hpp>
#include <oneapi/dpl/algorithm>
#include <oneapi/dpl/execution>
int main() {
  sycl::queue q;
  int *keys = sycl::malloc_device<int>(64, q);  // expect: usm-leak
  oneapi::dpl::fill(oneapi::dpl::execution::make_device_policy(q), keys, keys + 64, 1);
}
