// Constants and statics outlive the task, and a later wait covers the local.
// oracle: ok
#include <sycl/sycl.hpp>

void report(sycl::queue &q) {
  int total = 0;
  auto e = q.submit([&](sycl::handler &h) {
    constexpr int step = 2;
    static int calls = 0;
    h.host_task([&] { total += step; ++calls; });
  });
  q.single_task(e, [] {}).wait();
}

int main() {
  sycl::queue q;
  report(q);
  return 0;
}
