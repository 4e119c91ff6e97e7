// Heap blocks from an out-parameter and from a smart pointer.
// oracle: runs-silently
// SYCL 2020, "Kinds of unified shared memory".
#include <sycl/sycl.hpp>
#include <cstdlib>
#include <memory>

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  void *raw = nullptr;
  if (posix_memalign(&raw, 64, 64 * sizeof(int))) return 1;
  auto a = static_cast<int *>(raw);
  auto owner = std::make_unique<int[]>(64);
  auto b = owner.get();
  q.parallel_for(sycl::range<1>(64), [=](sycl::id<1> i) {
    a[i] = 1;  // expect: host-pointer-in-kernel
    b[i] = 2;  // expect: host-pointer-in-kernel
  }).wait();
  std::free(raw);
  sycl::free(out, q);
  return 0;
}
