// Another unit keeps its global from the device compiler, and pastes the name of a definition.
// oracle: ok
#include "rank.hpp"

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(1, q);
  q.single_task([=] { *out = twice_int(rank()); }).wait();
  sycl::free(out, q);
}
