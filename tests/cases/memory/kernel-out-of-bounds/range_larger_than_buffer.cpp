// The launch covers more items than the buffer has elements.
// oracle: sanitizer
#include <sycl/sycl.hpp>

using namespace sycl;
constexpr int N = 32;

int main() {
  queue q;
  buffer<int> b{range{N}};
  q.submit([&](handler &h) {
    accessor a{b, h, write_only, no_init};
    h.parallel_for(range{2 * N}, [=](id<1> i) {
      a[i] = 1;  // expect: kernel-out-of-bounds
    });
  }).wait();
  return 0;
}
