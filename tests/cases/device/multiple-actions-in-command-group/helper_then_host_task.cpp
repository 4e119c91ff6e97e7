// A helper records a command, and a host task follows it.
// oracle: run-fails
#include <sycl/sycl.hpp>

void clear(sycl::handler &cgh, int *p) { cgh.fill(p, 0, 64); }

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  auto group = [&](auto &h) {
    clear(h, out);
    h.host_task([=] { out[0] = 1; });  // expect: multiple-actions-in-command-group
  };
  q.submit(group).wait();
  sycl::free(out, q);
  return 0;
}
