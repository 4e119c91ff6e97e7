// Removed members, and a removed exception class.
// oracle: compile-error
#include <sycl/sycl.hpp>

using namespace sycl;

int main() {
  queue q;
  int *out = malloc_shared<int>(64, q);
  try {
    q.parallel_for(nd_range<1>(64, 16), [=](nd_item<1> it) {
      auto sg = it.get_sub_group();
      int v = sg.shuffle_xor(1, 1);  // expect: removed-api
      out[it.get_global(0)] = v;  // expect: removed-api
    }).wait();
    q.submit_barrier();  // expect: removed-api
  } catch (const nd_range_error &) {  // expect: removed-api
  }
  free(out, q);
  return 0;
}
