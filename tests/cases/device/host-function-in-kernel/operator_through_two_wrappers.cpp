// An operator reached from a callable that two wrappers hand on.
// oracle: compile-error
#include <sycl/sycl.hpp>
#include <cstdlib>
struct Noise { int v; };
int operator+(Noise a, int b) { return a.v + b + int(drand48()); }  // expect: host-function-in-kernel
template <class F> void inner(sycl::queue *q, F f) { q->template parallel_for<>(sycl::range<1>(64), [=](sycl::id<1> i) { f(i[0]); }); }
template <class F> void outer(sycl::queue &q, F &&f) { inner(&q, std::forward<F>(f)); }

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  outer(q, [=](size_t i) { out[i] = Noise{1} + 2; });
  q.wait();
  sycl::free(out, q);
  return 0;
}
