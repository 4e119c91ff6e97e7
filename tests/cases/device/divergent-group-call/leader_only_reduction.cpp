// Only the leader reaches a group reduction.
// oracle: runs-silently
// SYCL 2020, "Group functions".
#include <sycl/sycl.hpp>

using namespace sycl;

int main() {
  queue q;
  int *out = malloc_shared<int>(64, q);
  q.parallel_for(nd_range<1>(64, 16), [=](nd_item<1> it) {
    auto g = it.get_group();
    if (g.leader())
      out[g.get_group_id(0)] = reduce_over_group(g, 1, plus<int>());  // expect: divergent-group-call
  }).wait();
  free(out, q);
  return 0;
}
