// Halves that swap roles, a barrier in a macro, a shared flag, and atomics of the right scope.
// oracle: ok
#include <sycl/sycl.hpp>

#define BLOCK_SYNC() sycl::group_barrier(it.get_group())

template <sycl::memory_scope Scope, sycl::access::address_space Space>
void atomic_add(int& target, int amount) {
  sycl::atomic_ref<int, sycl::memory_order::relaxed, Scope, Space>(target).fetch_add(amount);
}

template <int Width>
struct Scan {
  int* data;
  int* group_sums;
  int* odd_count;
  int* saw_large;
  sycl::local_accessor<int> halves;
  sycl::local_accessor<int> odd;

  void operator()(sycl::nd_item<1> it) const {
    using sycl::access::address_space;
    const int l = it.get_local_id(0);
    int* mine = data + it.get_global_id(0);
    int* from = &halves[0];
    int* to = &halves[Width];
    from[l] = *mine;
    if (l == 0) odd[0] = 0;
    for (int offset = 1; offset < Width; offset <<= 1) {
      BLOCK_SYNC();
      to[l] = from[l] + (l >= offset ? from[l - offset] : 0);
      std::swap(from, to);
    }
    *mine += from[l];
    if (from[l] > 30) *saw_large = 1;
    atomic_add<sycl::memory_scope::work_group, address_space::local_space>(odd[0], from[l] & 1);
    BLOCK_SYNC();
    if (it.get_group().leader()) {
      group_sums[it.get_group(0)] += from[Width - 1];
      atomic_add<sycl::memory_scope::device, address_space::global_space>(*odd_count, odd[0]);
    }
  }
};

int main() {
  sycl::queue q{sycl::property::queue::in_order{}};
  constexpr int width = 32, groups = 4;
  int* data = sycl::malloc_device<int>(width * groups, q);
  int* results = sycl::malloc_shared<int>(groups + 2, q);
  q.fill(data, 1, width * groups);
  q.fill(results, 0, groups + 2);
  q.submit([&](sycl::handler& h) {
    Scan<width> scan{data, results, results + groups, results + groups + 1, {2 * width, h}, {1, h}};
    h.parallel_for(sycl::nd_range<1>(width * groups, width), scan);
  }).wait();
  const bool good = results[3] == 32 && results[groups] == 64 && results[groups + 1] == 1;
  sycl::free(data, q);
  sycl::free(results, q);
  return good ? 0 : 1;
}
