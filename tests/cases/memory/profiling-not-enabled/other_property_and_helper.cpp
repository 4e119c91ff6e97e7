// The queue has another property, and the query is in a helper.
// SYCL 2020, "Event class".
// oracle: run-fails
#include <sycl/sycl.hpp>

auto started(const sycl::event& e) {
  return e.get_profiling_info<sycl::info::event_profiling::command_start>();  // expect: profiling-not-enabled
}

int main() {
  sycl::queue q{sycl::default_selector_v, sycl::property::queue::in_order{}};
  int* data = sycl::malloc_device<int>(64, q);
  sycl::event filled = q.fill(data, 1, 64);
  q.wait();
  sycl::free(data, q);
  return started(filled) > 0 ? 0 : 1;
}
