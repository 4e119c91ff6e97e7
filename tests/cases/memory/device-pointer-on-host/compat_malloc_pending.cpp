// A host read of device memory is one finding although work is pending.
// oracle: runs-silently
// SYCL 2020, "Kinds of unified shared memory".
#include <sycl/sycl.hpp>
#include <syclcompat/syclcompat.hpp>

int main() {
  auto q = syclcompat::get_default_queue();
  int *d = syclcompat::malloc<int>(64);
  q.parallel_for(64, [=](auto i) { d[i] = 1; });
  volatile int seen = d[0];  // expect: device-pointer-on-host
  q.wait();
  sycl::free(d, q);
  return 0;
}
