// The host writes one half while a fill works on the other.
// oracle: ok
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  constexpr size_t half = 32;
  int *upper = out + half;
  auto e = q.fill(upper, 1, half);
  for (size_t k = 0; k < half; ++k) out[k] = 2;
  sycl::event::wait({e});
  sycl::free(out, q);
  return 0;
}
