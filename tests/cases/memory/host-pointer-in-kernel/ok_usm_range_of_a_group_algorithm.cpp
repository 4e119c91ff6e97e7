// The library reads shared memory on behalf of the kernel.
// oracle: ok
#include <sycl/sycl.hpp>
#include <cstdlib>
int main() {
  sycl::queue q;
  int *ones = sycl::malloc_shared<int>(64, q);
  q.fill(ones, 1, 64).wait();
  q.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
    sycl::joint_reduce(item.get_group(), ones, ones + 64, sycl::plus<>());
  }).wait();
  sycl::free(ones, q);
}
