// The definition differs only in names, aliases and top-level const.
// oracle: ok
#include <sycl/sycl.hpp>

SYCL_EXTERNAL int pick(const int *table, unsigned at);

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  out[1] = 5;
  q.single_task([=] { out[0] = pick(out, 1u); }).wait();
  sycl::free(out, q);
  return 0;
}
