// A shared block is grown with realloc.
// oracle: run-fails
#include <sycl/sycl.hpp>
#include <cstdlib>

int main() {
  sycl::queue q;
  void *p = sycl::malloc_shared(64, q);
  void *bigger = std::realloc(p, 128);  // expect: mismatched-free
  if (!bigger) return 1;
  std::free(bigger);
  return 0;
}
