// The result of a scan varies, so a broadcast under it is reached by part of the group.
// SYCL 2020, "Group functions".
// Timing-dependent: the result depends on how the device schedules its work-items.
// oracle: runs-silently
#include <sycl/sycl.hpp>
#include <vector>

#define SYNC(item) sycl::group_barrier((item).get_group())

template <class Predicate>
struct Compact {
  const int* in;
  int* out;
  int capacity;
  Predicate keep;

  void operator()(sycl::nd_item<1> it) const {
    auto group = it.get_group();
    const int value = in[it.get_global_id(0)];
    const int flag = keep(value) ? 1 : 0;
    if (!sycl::any_of_group(group, flag != 0)) return;
    const int slot = sycl::exclusive_scan_over_group(group, flag, sycl::plus<int>());
    SYNC(it);
    if (slot < capacity) {
      const int base = sycl::group_broadcast(group, int(it.get_group(0)) * capacity);  // expect: divergent-group-call
      if (flag) out[base + slot] = value;
    }
    if (group.leader()) {
      SYNC(it);  // expect: divergent-group-call
    }
  }
};

struct IsOdd {
  bool operator()(int v) const { return v & 1; }
};

int main() {
  sycl::queue q{sycl::property::queue::in_order{}};
  std::vector<int> host(64);
  for (int i = 0; i < 64; ++i) host[i] = i;
  int* in = sycl::malloc_device<int>(64, q);
  int* out = sycl::malloc_device<int>(64, q);
  q.copy(host.data(), in, 64);
  q.parallel_for(sycl::nd_range<1>(64, 32), Compact<IsOdd>{in, out, 32, {}}).wait();
  sycl::free(in, q);
  sycl::free(out, q);
}
