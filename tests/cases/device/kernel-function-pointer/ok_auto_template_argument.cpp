// A function given to a class as a non-type template argument.
// oracle: ok
#include <sycl/sycl.hpp>

int inc(int x) { return x + 1; }
template <auto F> struct Map {
  int *p;
  void operator()(sycl::id<1> i) const { p[i] = F(1); }
};

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.parallel_for(sycl::range<1>(64), Map<&inc>{out}).wait();
  sycl::free(out, q);
  return 0;
}
