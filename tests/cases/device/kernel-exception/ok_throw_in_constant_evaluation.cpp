// A throwing function is used only in constant expressions.
// oracle: ok
#include <sycl/sycl.hpp>
#include <array>
constexpr int checked(int n) { return n > 0 ? n : throw "bad size"; }

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.single_task([=] {
    constexpr int n = checked(4);
    static_assert(checked(2) == 2);
    std::array<int, checked(3)> a{};
    out[0] = n + a[0];
  }).wait();
  sycl::free(out, q);
  return 0;
}
