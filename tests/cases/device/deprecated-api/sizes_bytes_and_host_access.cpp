// Old buffer members and the old byte type.
// oracle: runs-silently
// SYCL 2020, "What has changed from SYCL 1.2.1 to SYCL 2020".
#include <sycl/sycl.hpp>

using namespace sycl;

int main() {
  queue q;
  buffer<int> b{range<1>(8)};
  size_t bytes = b.get_size();  // expect: deprecated-api
  sycl::byte tag{1};  // expect: deprecated-api
  auto a = b.get_access<access_mode::write>();  // expect: deprecated-api
  a[0] = int(bytes) + int(tag);
  return 0;
}
