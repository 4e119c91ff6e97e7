// A vector is resized while a copy into it is pending.
// oracle: run-fails
#include <sycl/sycl.hpp>
#include <vector>

int main() {
  sycl::queue q;
  auto d = sycl::malloc_device<int>(64, q);
  q.fill(d, 1, 64).wait();
  std::vector<int> v(64);
  q.copy(d, v.data(), 64);
  v.resize(1 << 20);  // expect: missing-wait
  q.wait();
  if (v[0] != 1) return 1;
  sycl::free(d, q);
  return 0;
}
