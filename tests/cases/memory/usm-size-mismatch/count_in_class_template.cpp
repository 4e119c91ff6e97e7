// A class passes its element count to memset.
// oracle: run-fails
#include <sycl/sycl.hpp>

template <class T> struct Array {
  sycl::queue &q;
  size_t n;
  T *p;
  Array(sycl::queue &q, size_t n) : q(q), n(n), p(sycl::malloc_shared<T>(n, q)) {}
  ~Array() { sycl::free(p, q); }
  void set_bits() { q.memset(p, 0xff, n).wait(); }  // expect: usm-size-mismatch
};

int main() {
  sycl::queue q;
  Array<int> a{q, 64};
  a.set_bits();
  if (a.p[63] != -1) return 1;
  return 0;
}
