// Destroying a buffer without host data waits for nothing.
// oracle: run-fails
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  out[0] = 0;
  {
    sycl::buffer<int> scratch{sycl::range<1>(1)};
    q.submit([&](sycl::handler &h) {
      sycl::accessor a{scratch, h, sycl::write_only, sycl::no_init};
      h.single_task([=] { a[0] = 1; out[0] = 1; });
    });
  }
  const int seen = out[0];  // expect: missing-wait
  q.wait();
  if (seen != 1) return 1;
  sycl::free(out, q);
  return 0;
}
