// A copy of a context is the same context, and a host task needs none.
// oracle: ok
#include <sycl/sycl.hpp>

int main() {
  sycl::device d;
  sycl::context c{d};
  sycl::context copy{c};
  sycl::queue a{c, d}, b{copy, d}, q;
  int *p = sycl::malloc_shared<int>(64, d, c);
  b.fill(p, 0, 64).wait();
  q.submit([&](sycl::handler &h) { h.host_task([=] { p[0] = 1; }); }).wait();
  sycl::free(p, copy);
  return 0;
}
