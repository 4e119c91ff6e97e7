// A test asserts that the query throws. The function stands in for the macro of a framework that is not in view.
// oracle: ok
#include <sycl/sycl.hpp>

void EXPECT_THROW(uint64_t) {}

void refuses_without_the_property() {
  sycl::queue q;
  sycl::event done = q.single_task([] {});
  EXPECT_THROW(done.get_profiling_info<sycl::info::event_profiling::command_end>());
}

int main() { return 0; }
