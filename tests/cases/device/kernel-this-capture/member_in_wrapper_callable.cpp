// A member used by a callable that a wrapper copies into a kernel.
// oracle: compile-error
#include <sycl/sycl.hpp>

template <class F> void each(sycl::queue &q, F f) { q.parallel_for(sycl::range<1>(64), f).wait(); }
template <class T> struct Scale {
  T factor;
  void run(sycl::queue &q, T *p) {
    each(q, [=](sycl::id<1> i) {
      p[i] = this->factor;  // expect: kernel-this-capture
    });
  }
};

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  Scale<int>{2}.run(q, out);
  sycl::free(out, q);
  return 0;
}
