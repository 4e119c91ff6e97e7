// The leader stores to the accessor's element, which the whole group then reads alike.
// oracle: ok
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  q.submit([](sycl::handler &h) {
     sycl::local_accessor<int, 0> remaining(h);
     h.parallel_for(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1> item) {
       if (item.get_local_id(0) == 0)
         remaining = 0;
       sycl::group_barrier(item.get_group());
       if (remaining <= 0)
         return;
       sycl::group_barrier(item.get_group());
     });
   }).wait();
}
