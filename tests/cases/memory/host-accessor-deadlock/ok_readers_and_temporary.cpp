// Two readers do not conflict, and a temporary dies at once.
// oracle: ok
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  sycl::buffer<int> b{sycl::range<1>(1)};
  b.get_host_access()[0] = 1;
  q.submit([&](sycl::handler &h) { sycl::accessor a{b, h}; h.single_task([=] { a[0] += 1; }); }).wait();
  auto view = b.get_host_access(sycl::read_only);
  q.submit([&](sycl::handler &h) { sycl::accessor a{b, h, sycl::read_only}; h.single_task([=] { out[0] = a[0]; }); }).wait();
  if (view[0] != out[0]) return 1;
  sycl::free(out, q);
  return 0;
}
