// A throw inside a macro is one finding, whatever its operand allocates.
// oracle: compile-error
#include <sycl/sycl.hpp>
#include <stdexcept>
#include <string>
#define REQUIRE(c) do { if (!(c)) throw std::runtime_error(std::to_string(__LINE__)); } while (0)

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.submit([&](sycl::handler &h) {
    h.parallel_for_work_group(sycl::range<1>(4), sycl::range<1>(16), [=](sycl::group<1> g) {
      g.parallel_for_work_item([&](sycl::h_item<1> it) {
        REQUIRE(it.get_global_id(0) < 64);  // expect: kernel-exception
      });
    });
  }).wait();
  sycl::free(out, q);
  return 0;
}
