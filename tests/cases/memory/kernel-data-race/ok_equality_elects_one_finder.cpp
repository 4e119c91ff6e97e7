// The keys are unique, so one work-item stores its ticket.
// oracle: ok
#include <sycl/sycl.hpp>

using Counter = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;

void run(sycl::queue& q, int* data) {
  q.submit([&](sycl::handler& h) {
    h.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
      int id = item.get_local_id(0);
      if (data[id] == 7) data[101] = Counter(data[100]).fetch_add(1);
    });
  }).wait();
}

int main() {
  sycl::queue q;
  int* data = sycl::malloc_shared<int>(128, q);
  for (int i = 0; i < 128; ++i) data[i] = i + 1;
  run(q, data);
  sycl::free(data, q);
}
