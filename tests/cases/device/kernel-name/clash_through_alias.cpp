// Two kernels get one name, once through an alias.
// oracle: compile-error
#include <sycl/sycl.hpp>

template <int N> class Pass;
using First = Pass<1>;

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.single_task<Pass<1>>([=] { out[0] = 1; }).wait();
  q.single_task<First>([=] { out[0] = 2; }).wait();  // expect: kernel-name
  sycl::free(out, q);
  return 0;
}
