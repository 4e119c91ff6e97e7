// The library reads the heap on behalf of the kernel.
// oracle: runs-silently
#include <sycl/sycl.hpp>
#include <cstdlib>
int main() {
  sycl::queue q;
  int *ones = static_cast<int *>(std::calloc(64, sizeof(int)));
  q.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
    sycl::joint_reduce(item.get_group(), ones, ones + 64, sycl::plus<>());  // expect: host-pointer-in-kernel
  }).wait();
  std::free(ones);
}
