// The helper runs once in the whole program.
// oracle: runs-silently
#include <sycl/sycl.hpp>
void solve(sycl::queue &q) {
  float *scratch = sycl::malloc_device<float>(64, q);  // allow: usm-leak
  q.fill(scratch, 0.0f, 64).wait();
}
int main() {
  sycl::queue q;
  solve(q);
}
