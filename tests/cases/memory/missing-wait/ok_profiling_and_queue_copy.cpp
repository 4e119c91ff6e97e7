// Reading the end time waits, and so does a copy of the queue.
// oracle: ok
#include <sycl/sycl.hpp>

using namespace sycl;

int main() {
  queue q{property::queue::enable_profiling{}};
  int *out = malloc_shared<int>(64, q);
  auto e = q.parallel_for(range{64}, [=](item<1> i) { out[i] = 1; });
  e.get_profiling_info<info::event_profiling::command_end>();
  out[0] += 1;
  queue same = q;
  q.parallel_for(range{64}, [=](item<1> i) { out[i] = 2; });
  same.wait_and_throw();
  out[0] += 1;
  free(out, q);
  return 0;
}
