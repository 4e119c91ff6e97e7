// A functor has a const operator beside a non-const one.
// oracle: ok
#include <sycl/sycl.hpp>

struct Mark {
  int *p;
  void operator()(int *next, int k) { p = next + k; }
  void operator()(sycl::item<1> i) const { p[i] = 1; }
};

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  Mark m{nullptr};
  m(out, 0);
  q.parallel_for(sycl::range<1>(64), m).wait();
  sycl::free(out, q);
  return 0;
}
