// The project's own free releases USM against a context.
// oracle: ok
#include <sycl/sycl.hpp>

namespace gpu {
sycl::queue *current;
void *malloc(size_t n) { return sycl::malloc_shared(n, *current); }
void free(void *p) { sycl::free(p, current->get_context()); }
void run() {
  auto p = (int *)malloc(64 * sizeof(int));
  current->single_task([=] { p[0] = 1; }).wait();
  free(p);
}
}

int main() {
  sycl::queue q;
  gpu::current = &q;
  gpu::run();
  return 0;
}
