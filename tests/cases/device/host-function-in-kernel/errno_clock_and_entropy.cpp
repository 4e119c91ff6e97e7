// Process state, clocks and entropy are host only.
// oracle: compile-error
#include <sycl/sycl.hpp>
#include <cerrno>
#include <chrono>
#include <random>
using Clock = std::chrono::steady_clock;

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.single_task([=] {
    out[0] = errno;  // expect: host-function-in-kernel
    auto start = Clock::now();  // expect: host-function-in-kernel
    std::random_device entropy;  // expect: host-function-in-kernel
    out[1] = int(start.time_since_epoch().count());
  }).wait();
  sycl::free(out, q);
  return 0;
}
