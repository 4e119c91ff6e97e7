// A queue made from another's context and device does not inherit its properties.
// SYCL 2020, "Event class".
// oracle: run-fails
#include <sycl/sycl.hpp>

int main() {
  using sycl::info::event_profiling::command_end;
  sycl::queue timed{sycl::property::queue::enable_profiling{}};
  sycl::queue plain{timed.get_context(), timed.get_device()};
  sycl::event first = timed.single_task([] {});
  sycl::event second = plain.single_task([] {});
  auto a = first.get_profiling_info<command_end>();
  auto b = second.get_profiling_info<command_end>();  // expect: profiling-not-enabled
  return a > 0 && b > 0 ? 0 : 1;
}
