// Memory from a USM allocator, and a reduction over a buffer.
// oracle: ok
#include <sycl/sycl.hpp>

using namespace sycl;

int main() {
  queue q;
  usm_allocator<int, usm::alloc::host> pool{q};
  int *p = pool.allocate(64);
  q.fill(p, 1, 64).wait();
  int total = 0;
  {
    buffer<int> b{&total, 1};
    q.submit([&](handler &h) { h.parallel_for(range<1>(64), reduction(b, h, plus<>()), [=](id<1> i, auto &s) { s += p[i]; }); }).wait();
  }
  pool.deallocate(p, 64);
  return 0;
}
