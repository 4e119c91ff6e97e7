// A function that is not in view may round the bound of a loop up to whole groups.
// oracle: ok
#include <oneapi/dpl/numeric>
#include <sycl/sycl.hpp>

void mark(sycl::queue& q, int* data, int count) {
  q.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
    const auto padded = oneapi::dpl::lcm(count, 64);
    for (int i = item.get_local_id(0); i < padded; i += 64) {
      if (i < count) data[i] = i;
      sycl::group_barrier(item.get_group());
    }
  }).wait();
}

int main() {
  sycl::queue q;
  int* data = sycl::malloc_shared<int>(100, q);
  mark(q, data, 100);
  sycl::free(data, q);
}
