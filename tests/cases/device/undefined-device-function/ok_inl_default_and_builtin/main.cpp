// Bodies come from an included file, a default and the compiler.
// oracle: ok
#include <sycl/sycl.hpp>

struct Bits {
  Bits();
  int count(unsigned x) const;
};
inline Bits::Bits() = default;
#include "bits.inl"

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.single_task([=] {
    Bits b;
    out[0] = b.count(7u);
  }).wait();
  sycl::free(out, q);
  return 0;
}
