// The program refuses a size that does not divide evenly.
// oracle: ok
#include <cstdlib>
#include <sycl/sycl.hpp>

int main(int argc, char** argv) {
  const int n = std::atoi(argc > 1 ? argv[1] : "1024");
  if (n % 64 != 0) return 1;
  sycl::queue q;
  int* data = sycl::malloc_device<int>(n, q);
  sycl::nd_range<1> all(n, 64);
  q.parallel_for(all, [=](sycl::nd_item<1> item) { data[item.get_global_id(0)] = 1; }).wait();
  sycl::free(data, q);
}
