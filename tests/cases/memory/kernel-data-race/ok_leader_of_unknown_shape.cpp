// The group's shape is the caller's, and nothing says that its outer dimensions exceed 1.
// oracle: ok
#include <sycl/sycl.hpp>

void count(sycl::queue &q, size_t depth, size_t height, size_t width) {
  const sycl::range<3> shape(depth, height, width);
  q.submit([&](sycl::handler &h) {
     sycl::local_accessor<int> total(width, h);
     h.parallel_for(sycl::nd_range<3>(shape, shape), [=](sycl::nd_item<3> item) {
       total[item.get_local_id(2)] = 1;
       sycl::group_barrier(item.get_group());
       if (item.get_local_id(2) == 0)
         total[0] += total[total[0]];
     });
   }).wait();
}

int main(int argc, char **) {
  sycl::queue q;
  count(q, argc, argc, 16);
}
