// The kernel takes the size of an untyped allocation for a number of elements.
// oracle: sanitizer
#include <sycl/sycl.hpp>
int main(int argc, char **) {
  sycl::queue q;
  const size_t count = 63 + argc;
  int *values = static_cast<int *>(sycl::malloc_device(count, q));  // expect: usm-size-mismatch
  q.parallel_for(sycl::nd_range<1>(128, 32), [=](sycl::nd_item<1> item) {
    const size_t i = item.get_global_id(0);
    if (i < count) values[i] = 1;
  }).wait();
  sycl::free(values, q);
}
