// An external function is given host memory only on the host.
// oracle: ok
#include <sycl/sycl.hpp>

SYCL_EXTERNAL int head(const int *p) { return p[0]; }
static constexpr int primes[] = {2, 3, 5};

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  int local[1] = {4};
  out[1] = head(local);
  q.single_task([=] { out[0] = head(out + 1) + head(primes) + "abc"[1]; }).wait();
  sycl::free(out, q);
  return 0;
}
