// Reading a clock does not wait for a queue that others can reach.
// oracle: run-fails
// Timing-dependent: the command may finish first.
#include <sycl/sycl.hpp>
#include <chrono>
#include <sys/time.h>
sycl::queue q;
int main() {
  int *value = sycl::malloc_shared<int>(1, q);
  *value = 0;
  q.single_task([=] { *value = 1; });
  timeval now;
  gettimeofday(&now, nullptr);
  const auto ticks = std::chrono::steady_clock::now().time_since_epoch().count();
  const int seen = *value;  // expect: missing-wait
  q.wait();
  sycl::free(value, q);
  return seen == 1 && ticks > 0 ? 0 : 1;
}
