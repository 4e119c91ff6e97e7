// The generic space fits both kinds of memory, and a scope may be wider than needed.
// oracle: ok
#include <sycl/sycl.hpp>

using sycl::access::address_space;

template <address_space Space = address_space::generic_space>
void add(int& target, int amount) {
  sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device, Space>(target).fetch_add(amount);
}

int main() {
  sycl::queue q;
  int* total = sycl::malloc_shared<int>(1, q);
  *total = 0;
  q.submit([&](sycl::handler& h) {
    sycl::local_accessor<int> count(1, h);
    h.parallel_for(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1> it) {
      if (it.get_local_id(0) == 0) count[0] = 0;
      sycl::group_barrier(it.get_group());
      add<address_space::local_space>(count[0], 1);
      add(count[0], 1);
      add(*total, 1);
      sycl::group_barrier(it.get_group());
      if (it.get_local_id(0) == 0) add<address_space::global_space>(*total, count[0]);
    });
  }).wait();
  bool good = *total == 192;
  sycl::free(total, q);
  return good ? 0 : 1;
}
