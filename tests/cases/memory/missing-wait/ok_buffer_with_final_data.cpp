// A buffer with final data blocks when it is destroyed.
// oracle: ok
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  int result = 0;
  {
    sycl::buffer<int> b{sycl::range<1>(1)};
    b.set_final_data(&result);
    q.submit([&](sycl::handler &h) {
      sycl::accessor a{b, h, sycl::write_only, sycl::no_init};
      h.single_task([=] { a[0] = 1; out[0] = 1; });
    });
  }
  out[0] += result;
  sycl::free(out, q);
  return 0;
}
