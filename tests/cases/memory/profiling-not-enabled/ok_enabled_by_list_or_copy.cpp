// The property comes from a named list, and a copy of the queue keeps it.
// oracle: ok
#include <sycl/sycl.hpp>

sycl::queue make_queue() {
  sycl::property_list properties{sycl::property::queue::in_order{}, sycl::property::queue::enable_profiling{}};
  return sycl::queue(sycl::default_selector_v, properties);
}

auto finish_time(sycl::queue q) {
  return q.single_task([] {}).get_profiling_info<sycl::info::event_profiling::command_end>();
}

int main() {
  sycl::queue q;
  q = make_queue();
  return finish_time(q) > 0 ? 0 : 1;
}
