// A captured std::function and a shared pointer held by auto.
// oracle: compile-error
#include <sycl/sycl.hpp>
#include <functional>
#include <memory>

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  std::function<int(int)> f = [](int x) { return x; };
  auto cell = std::make_shared<int>(1);
  q.single_task([=] {
    out[0] = f(1);  // expect: non-device-copyable-capture
    out[1] = *cell;  // expect: non-device-copyable-capture
  }).wait();
  sycl::free(out, q);
  return 0;
}
