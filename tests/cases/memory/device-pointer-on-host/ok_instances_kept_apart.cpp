// Two instances of one template hold different kinds of memory.
// oracle: ok
#include <sycl/sycl.hpp>

template <sycl::usm::alloc K> struct Block {
  sycl::queue &q;
  int *p;
  Block(sycl::queue &q) : q(q), p(sycl::malloc<int>(64, q, K)) {}
  ~Block() { sycl::free(p, q); }
  int &operator[](int i) { return p[i]; }
};

int main() {
  sycl::queue q;
  Block<sycl::usm::alloc::device> d{q};
  Block<sycl::usm::alloc::host> h{q};
  for (int i = 0; i < 64; ++i) h[i] = i;
  q.copy(h.p, d.p, 64).wait();
  return 0;
}
