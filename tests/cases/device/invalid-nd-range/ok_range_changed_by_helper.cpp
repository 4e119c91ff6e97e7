// A helper rounds the range up through a reference.
// oracle: ok
#include <sycl/sycl.hpp>

void pad(sycl::range<1> &r, size_t to) { r[0] = (r[0] + to - 1) / to * to; }

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  sycl::range<1> global{50}, local{16};
  pad(global, 16);
  q.parallel_for(sycl::nd_range{global, local}, [=](sycl::nd_item<1> it) { out[it.get_global_id(0)] = 1; }).wait();
  sycl::free(out, q);
  return 0;
}
