// A legal copy from shared memory to an array made by new.
// oracle: ok
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.parallel_for(sycl::range{64}, [=](sycl::item<1> i) { out[i] = 1; }).wait();
  auto *host = new int[64];
  q.submit([&](sycl::handler &h) {
    h.copy(out, host, 64);  // expect: pageable-host-copy
  }).wait();
  delete[] host;
  sycl::free(out, q);
  return 0;
}
