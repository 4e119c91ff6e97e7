// A reference binds to the accessor's one element, and makes no private copy of it.
// oracle: ok
#include <sycl/sycl.hpp>

void drain(sycl::nd_item<1> item, int &remaining) {
  if (item.get_local_id(0) == 0)
    remaining = 0;
  sycl::group_barrier(item.get_group());
  if (remaining > 0)
    sycl::group_barrier(item.get_group());
}

int main() {
  sycl::queue q;
  q.submit([](sycl::handler &h) {
     sycl::local_accessor<int, 0> remaining(h);
     h.parallel_for(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1> item) { drain(item, remaining); });
   }).wait();
}
