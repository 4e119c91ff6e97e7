// A functor reads one element before the start of a block.
// oracle: sanitizer
#include <sycl/sycl.hpp>

template <class T> struct Diff {
  const T *in;
  T *res;
  void operator()(sycl::item<1> it) const {
    const int i = it.get_linear_id();
    res[i] = in[i] - in[i - 1];  // expect: kernel-out-of-bounds
  }
};

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  auto in = sycl::malloc_device<int>(64, q);
  q.fill(in, 1, 64).wait();
  q.parallel_for(sycl::range<1>{64}, Diff<int>{in, out}).wait();
  sycl::free(in, q);
  sycl::free(out, q);
  return 0;
}
