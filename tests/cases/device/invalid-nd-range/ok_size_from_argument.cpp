// A size that is known only at run time may well be a multiple of the work-group size.
// oracle: ok
#include <cstdlib>
#include <sycl/sycl.hpp>

int main(int argc, char** argv) {
  const int n = std::atoi(argc > 1 ? argv[1] : "1024");
  sycl::queue q;
  int* data = sycl::malloc_device<int>(n, q);
  sycl::nd_range<1> all(n, 64);
  q.parallel_for(all, [=](sycl::nd_item<1> item) { data[item.get_global_id(0)] = 1; }).wait();
  sycl::free(data, q);
}
