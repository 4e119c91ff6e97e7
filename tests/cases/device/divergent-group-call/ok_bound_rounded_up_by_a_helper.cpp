// Every lane runs a loop equally often when its bound is a multiple of the stride.
// oracle: ok
#include <sycl/sycl.hpp>

inline int rounded_up(int count) {
  if (count == 0) return 0;
  return ((count - 1) / 32 + 1) * 32;
}

int main(int argc, char **) {
  sycl::queue q;
  q.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
     auto lanes = item.get_sub_group();
     for (int i = item.get_local_id(0) % 32; i < rounded_up(argc); i += 32) sycl::group_barrier(lanes);
   }).wait();
}
