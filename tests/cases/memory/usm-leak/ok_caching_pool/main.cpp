// A pool on an in-order queue takes blocks back under pending work, and frees them all at the end.
// oracle: ok
#include "pool.hpp"

static void add_ramp(sycl::queue& q, Pool& pool, int* totals, std::size_t n) {
  Lease<int> ramp(pool, n);
  q.parallel_for(n, [r = ramp.ptr](std::size_t i) { r[i] = i; });
  q.parallel_for(n, [=, r = ramp.ptr](std::size_t i) { totals[i] += r[n - 1 - i]; });
}

int main() {
  sycl::queue q{sycl::property::queue::in_order{}};
  Pool pool(q);
  Lease<int> totals(pool, 64);
  q.memset(totals.ptr, 0, 64 * sizeof(int));
  for (int pass = 0; pass < 3; ++pass) add_ramp(q, pool, totals.ptr, 64);
  int first = 0;
  q.copy(totals.ptr, &first, 1).wait();
  return first == 189 ? 0 : 1;
}
