// A host task copies the address of a variable that dies each round.
// oracle: run-fails
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  for (int r = 0; r < 4; ++r) {
    int value = r;
    const int *p = &value;
    q.submit([&](sycl::handler &h) {
      h.host_task([=] {
        out[r] = *p;  // expect: host-task-dangling-capture
      });
    });
  }
  q.wait();
  if (out[0] != 0) return 1;
  sycl::free(out, q);
  return 0;
}
