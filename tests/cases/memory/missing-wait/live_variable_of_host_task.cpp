// The host reads a live variable that a pending host task writes.
// oracle: run-fails
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int ready = 0;
  q.submit([&](sycl::handler &h) {
    h.host_task([&] { ready = 1; });
  });
  const int seen = ready;  // expect: missing-wait
  q.wait();
  if (!seen) return 1;
  return 0;
}
