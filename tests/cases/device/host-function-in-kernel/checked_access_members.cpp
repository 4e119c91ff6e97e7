// The checked accessors of array and optional can throw.
// oracle: compile-error
#include <sycl/sycl.hpp>
#include <array>
#include <optional>
using Table = std::array<int, 4>;

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  Table t{1, 2, 3, 4};
  std::optional<int> bias = 2;
  q.parallel_for(sycl::range<1>(64), [=](sycl::id<1> i) {
    out[i] = t.at(int(i) % 4);  // expect: host-function-in-kernel
    out[i] += bias.value();  // expect: host-function-in-kernel
  }).wait();
  sycl::free(out, q);
  return 0;
}
