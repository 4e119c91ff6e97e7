// Sub-group calls under guards that are the same across the sub-group.
// oracle: ok
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> it) [[sycl::reqd_sub_group_size(16)]] {
    const auto sg = it.get_sub_group();
    const int l = it.get_local_id(0), warp = l / 32;
    int v = l;
    if (warp == 0) v += sycl::shift_group_left(sg, v, 1);
    if (l < 32) v = sycl::select_from_group(sg, v, 0);
    out[l] = v;
  }).wait();
  sycl::free(out, q);
  return 0;
}
