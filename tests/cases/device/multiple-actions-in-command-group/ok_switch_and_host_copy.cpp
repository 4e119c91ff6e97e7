// Each case of a switch records one command.
// oracle: ok
#include <sycl/sycl.hpp>
#include <cstring>
void run(sycl::queue &q, int *p, int mode) {
  q.submit([&](sycl::handler &h) {
    int v;
    std::memcpy(&v, &mode, sizeof v);
    switch (v) {
      case 0: h.fill(p, 0, 64); break;
      case 1: h.memset(p, 1, 64 * sizeof(int)); return;
      default: h.single_task([=] { p[0] = v; });
    }
  }).wait();
}

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  for (int m = 0; m < 3; ++m) run(q, out, m);
  sycl::free(out, q);
  return 0;
}
