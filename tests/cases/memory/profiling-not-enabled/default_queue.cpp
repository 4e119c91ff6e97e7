// The queue has no properties at all.
// SYCL 2020, "Event class".
// oracle: run-fails
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  sycl::event e = q.single_task([] {});
  e.wait();
  auto end = e.get_profiling_info<sycl::info::event_profiling::command_end>();  // expect: profiling-not-enabled
  return end > 0 ? 0 : 1;
}
