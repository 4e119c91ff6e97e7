// A barrier with a list orders only the listed events.
// oracle: runs-silently
// SYCL 2020, "SYCL command groups and execution order".
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  int *d = sycl::malloc_device<int>(64, q);
  auto a = q.fill(out, 0, 64);
  auto b = q.fill(d, 1, 64);
  q.ext_oneapi_submit_barrier({a});
  q.parallel_for(sycl::range{64}, [=](sycl::item<1> i) { out[i] += d[i]; });  // expect: unordered-commands
  q.wait();
  sycl::free(d, q);
  sycl::free(out, q);
  return 0;
}
