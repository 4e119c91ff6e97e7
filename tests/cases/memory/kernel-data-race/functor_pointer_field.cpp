// Every item of a functor updates one address through a helper.
// oracle: run-fails
#include <sycl/sycl.hpp>

template <class T> void add(T &to, T v) { to = to + v; }  // expect: kernel-data-race
struct Count {
  int *total;
  void operator()(sycl::id<1>) const { add(*total, 1); }
};

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  out[0] = 0;
  q.parallel_for(sycl::range<1>(1 << 20), Count{out}).wait();
  if (out[0] != 1 << 20) return 1;
  sycl::free(out, q);
  return 0;
}
