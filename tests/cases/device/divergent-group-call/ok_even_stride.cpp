// The bound is a multiple of the stride, so every work-item runs each loop equally often.
// oracle: ok
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *sums = sycl::malloc_shared<int>(8, q);
  q.parallel_for(sycl::nd_range<1>(8, 8), [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(8)]] {
     sycl::sub_group lanes = item.get_sub_group();
     int sum = 0;
     for (int j = lanes.get_local_id()[0]; j < 16; j += 8)
       sum += sycl::reduce_over_group(lanes, j, sycl::plus<>());
     for (int j = lanes.get_local_id()[0]; j < 512; j += lanes.get_local_range()[0])
       sum += sycl::reduce_over_group(lanes, j, sycl::plus<>());
     for (int j = item.get_local_id(0); j < 64; j += 8)
       sycl::group_barrier(item.get_group());
     sums[item.get_global_id(0)] = sum;
   }).wait();
  sycl::free(sums, q);
}
