// Device memory chosen by a kind constant, and aligned device memory.
// oracle: runs-silently
// SYCL 2020, "Kinds of unified shared memory".
#include <sycl/sycl.hpp>

using namespace sycl;
constexpr auto kind = usm::alloc::device;

int main() {
  queue q;
  auto a = sycl::malloc<int>(64, q, kind);
  auto b = (float *)aligned_alloc_device(64, 64 * sizeof(float), q);
  *(a + 3) = 1;  // expect: device-pointer-on-host
  b[0] = 2.f;  // expect: device-pointer-on-host
  free(a, q);
  free(b, q);
  return 0;
}
