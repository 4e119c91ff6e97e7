// Whole sub-groups choose between two instances of one function, which is only a hint.
// oracle: runs-silently
#include <sycl/sycl.hpp>

template <bool IsFull> void add_one(sycl::nd_item<1> item, int* data, int id) {
  if (IsFull || id < 200) data[id] += 1;
  sycl::group_barrier(item.get_group());  // allow: divergent-group-call
}

int main() {
  sycl::queue q;
  int* data = sycl::malloc_shared<int>(256, q);
  for (int i = 0; i < 256; ++i) data[i] = i;
  q.submit([&](sycl::handler& h) {
    h.parallel_for(sycl::nd_range<1>(256, 256), [=](sycl::nd_item<1> item) {
      int id = item.get_local_id(0);
      bool is_full = item.get_sub_group().get_group_linear_id() < 2;
      is_full ? add_one<true>(item, data, id) : add_one<false>(item, data, id);
    });
  }).wait();
  sycl::free(data, q);
}
