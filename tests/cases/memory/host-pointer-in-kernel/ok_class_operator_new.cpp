// A class allocates itself in shared memory.
// oracle: ok
#include <sycl/sycl.hpp>

sycl::queue *home;
struct Cell {
  int v;
  static void *operator new(size_t n) { return sycl::malloc_shared(n, *home); }
  static void operator delete(void *p) { sycl::free(p, *home); }
};

int main() {
  sycl::queue q;
  home = &q;
  Cell *c = new Cell{1};
  q.single_task([=] { c->v = 2; }).wait();
  delete c;
  return 0;
}
