// The compatibility copy blocks, on a queue that is in order.
// oracle: ok
#include <sycl/sycl.hpp>
#include <syclcompat/syclcompat.hpp>
namespace sc = syclcompat;

int main() {
  sycl::queue q = sc::get_default_queue();
  int *d = sc::malloc<int>(64);
  int host[64];
  q.parallel_for(sycl::range{64}, [=](sycl::item<1> i) { d[i] = 1; });
  q.parallel_for(sycl::range{64}, [=](sycl::item<1> i) { d[i] += 1; });
  sc::memcpy(host, d, sizeof host);
  host[0] += 1;
  q.parallel_for(sycl::range{64}, [=](sycl::item<1> i) { d[i] = 0; });
  sc::wait_and_free(d);
  return 0;
}
