// A local std::function and a mutex in a kernel.
// oracle: compile-error
#include <sycl/sycl.hpp>
#include <functional>
#include <mutex>

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  std::mutex guard;
  std::mutex *m = &guard;
  q.single_task([=] {
    std::function<int(int)> twice = [](int x) { return 2 * x; };  // expect: host-function-in-kernel
    m->lock();  // expect: host-function-in-kernel
  }).wait();
  sycl::free(out, q);
  return 0;
}
