// Only paths that throw or exit skip the free.
// oracle: ok
#include <sycl/sycl.hpp>
#include <cstdlib>
#include <stdexcept>
[[noreturn]] void die() { std::exit(1); }
void run(sycl::queue &q, int n) {
  auto p = sycl::malloc_host<int>(8, q);
  if (n < 0) throw std::invalid_argument("n");
  if (n > 8) { die(); return; }
  sycl::free(p, q);
}

int main() {
  sycl::queue q;
  for (int n = 0; n < 4; ++n) run(q, n);
  return 0;
}
