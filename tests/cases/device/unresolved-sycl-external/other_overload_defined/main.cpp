// Only another overload of the external function is defined.
// oracle: link-error
#include <sycl/sycl.hpp>

SYCL_EXTERNAL int halve(int x);

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.single_task([=] {
    out[0] = halve(8);  // expect: unresolved-sycl-external
  }).wait();
  sycl::free(out, q);
  return 0;
}
