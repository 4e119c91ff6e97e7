// A global holds the block, and nothing frees it.
// oracle: runs-silently
#include <sycl/sycl.hpp>
float *table;
int main() {
  sycl::queue q;
  table = sycl::malloc_device<float>(64, q);  // expect: usm-leak
  q.fill(table, 0.0f, 64).wait();
}
