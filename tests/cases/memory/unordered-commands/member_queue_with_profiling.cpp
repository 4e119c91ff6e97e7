// A member queue has a property list without in_order.
// oracle: runs-silently
// SYCL 2020, "SYCL command groups and execution order".
#include <sycl/sycl.hpp>

struct Engine {
  sycl::queue q{sycl::property::queue::enable_profiling{}};
  void clear(int *p) { q.memset(p, 0, 64 * sizeof(int)); }
  void bump(int *p) { q.parallel_for(sycl::range<1>(64), [=](sycl::id<1> i) { p[i] += 1; }); }  // expect: unordered-commands
};

int main() {
  Engine engine;
  sycl::queue &q = engine.q;
  int *out = sycl::malloc_shared<int>(64, q);
  engine.clear(out);
  engine.bump(out);
  q.wait();
  sycl::free(out, q);
  return 0;
}
