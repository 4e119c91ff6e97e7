// Returning a void call, and a callable whose result a wrapper uses.
// oracle: ok
#include <sycl/sycl.hpp>

void put(int *p, size_t i) { p[i] = 1; }
template <class F> void tabulate(sycl::queue &q, int *p, F f) {
  q.parallel_for(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1> it) { p[it.get_global_id(0)] = f(int(it.get_global_id(0))); }).wait();
}

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.parallel_for(64, [=](size_t i) { return put(out, i); }).wait();
  tabulate(q, out, [](int i) { return i * i; });
  sycl::free(out, q);
  return 0;
}
