// The address of a later element is given to the release.
// oracle: run-fails
#include <sycl/sycl.hpp>

struct Packet { int length; int payload[15]; };

int main() {
  sycl::queue q;
  auto *p = sycl::malloc_shared<Packet>(2, q);
  sycl::free(&p[1], q);  // expect: mismatched-free
  return 0;
}
