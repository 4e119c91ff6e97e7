// A functor's constructor and an async handler run on the host.
// oracle: ok
#include <sycl/sycl.hpp>
#include <cstdio>
#include <cstdlib>
template <class T> struct Seed {
  T *p, v;
  explicit Seed(T *p) : p(p), v(std::rand()) { std::puts("made"); }
  void operator()(sycl::id<1> i) const { p[i] = v; }
};

int main() {
  sycl::queue q{[](sycl::exception_list) { std::abort(); }};
  int *out = sycl::malloc_shared<int>(64, q);
  q.parallel_for(sycl::range<1>(64), Seed<int>{out}).wait();
  sycl::free(out, q);
  return 0;
}
