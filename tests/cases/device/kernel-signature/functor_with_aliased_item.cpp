// A functor takes a one-dimensional item over a two-dimensional nd_range.
// oracle: compile-error
#include <sycl/sycl.hpp>

using Item = sycl::nd_item<1>;
struct Clear {
  int *p;
  void operator()(Item it) const { p[it.get_global_linear_id()] = 0; }  // expect: kernel-signature
};

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  const auto shape = sycl::nd_range<2>{{8, 8}, {4, 4}};
  q.parallel_for(shape, Clear{out}).wait();
  sycl::free(out, q);
  return 0;
}
