// The inner loop starts from the outer counter, so it reads only what earlier iterations wrote.
// oracle: ok
#include <sycl/sycl.hpp>

void medians(sycl::queue &q, const int *in, int *out) {
  q.submit([&](sycl::handler &h) {
     sycl::local_accessor<int, 1> sorted(64 * 8, h);
     h.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
       const int row = item.get_local_id(0) * 8;
       for (int i = 0; i < 8; ++i) {
         int value = in[row + i], j = i;
         while (j > 0 && sorted[row + j - 1] > value) {
           sorted[row + j] = sorted[row + j - 1];
           --j;
         }
         sorted[row + j] = value;
       }
       out[row / 8] = sorted[row + 4];
     });
   }).wait();
}

int main() {}
