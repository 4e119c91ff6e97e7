// A specialization constant, and a structured binding that shadows a global.
// oracle: ok
#include <sycl/sycl.hpp>
#include <utility>
constexpr sycl::specialization_id<int> taps{3};
int lo = 0, hi = 9;

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.submit([&](sycl::handler &h) {
    h.set_specialization_constant<taps>(hi);
    h.single_task([=](sycl::kernel_handler k) {
      auto [lo, hi] = std::pair<int, int>{1, 2};
      out[0] = k.get_specialization_constant<taps>() + lo + hi;
    });
  }).wait();
  sycl::free(out, q);
  return 0;
}
