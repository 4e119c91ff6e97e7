// The query runs only if the queue has the property, or under the flag that chose it.
// oracle: ok
#include <sycl/sycl.hpp>

using sycl::info::event_profiling::command_end;
using sycl::property::queue::enable_profiling;

unsigned long if_available(sycl::queue& q) {
  sycl::event e = q.single_task([] {});
  e.wait();
  if (!q.has_property<enable_profiling>()) return 0;
  return e.get_profiling_info<command_end>();
}

unsigned long if_asked(bool profile) {
  sycl::queue q = profile ? sycl::queue{enable_profiling{}} : sycl::queue{};
  sycl::event e = q.single_task([] {});
  e.wait();
  return profile ? e.get_profiling_info<command_end>() : 0;
}

int main(int argc, char**) {
  sycl::queue plain;
  return if_available(plain) + if_asked(argc > 1) == 0 ? 0 : 1;
}
