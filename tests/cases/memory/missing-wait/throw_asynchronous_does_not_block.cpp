// Reporting asynchronous errors does not wait.
// oracle: run-fails
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.parallel_for(64, [=](auto i) { out[i] = 7; });
  q.throw_asynchronous();
  const int seen = *out;  // expect: missing-wait
  q.wait();
  if (seen != 7) return 1;
  sycl::free(out, q);
  return 0;
}
