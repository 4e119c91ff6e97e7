// A group's scope is enough for its own slot or for a single group, and an operation may widen it.
// oracle: ok
#include <sycl/sycl.hpp>

using group_atomic = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::work_group>;

int main() {
  sycl::queue q{sycl::property::queue::in_order{}};
  int* counts = sycl::malloc_shared<int>(4, q);
  q.fill(counts, 0, 4);
  q.parallel_for(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1> it) { group_atomic(counts[it.get_group(0)]) += 1; });
  q.parallel_for(sycl::nd_range<1>(16, 16), [=](sycl::nd_item<1>) { group_atomic(counts[0]) += 1; });
  q.parallel_for(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1>) {
    group_atomic(counts[0]).fetch_add(1, sycl::memory_order::relaxed, sycl::memory_scope::device);
  });
  q.wait();
  bool good = counts[0] == 96;
  sycl::free(counts, q);
  return good ? 0 : 1;
}
