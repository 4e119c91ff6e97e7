// Bounds from a template parameter and a trait, and a host-only long double.
// oracle: ok
#include <sycl/sycl.hpp>

template <class T> struct Traits { enum { Lanes = 16 / sizeof(T) }; };
template <int N> int last() {
  const int n = N * Traits<int>::Lanes;
  int v[n + 1] = {};
  return v[n] + int(sizeof(double));
}

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  long double precise = 2;
  const int k = int(precise);
  q.single_task([=] { out[0] = last<2>() + k; }).wait();
  sycl::free(out, q);
  return 0;
}
