// A kernel name that is a class defined inside a function.
// oracle: compile-error
#include <sycl/sycl.hpp>

using namespace sycl;

int main() {
  queue q;
  int *out = malloc_shared<int>(64, q);
  struct Tag {};
  q.single_task<Tag>([=] { out[0] = 1; }).wait();  // expect: kernel-name
  free(out, q);
  return 0;
}
