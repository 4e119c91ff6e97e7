// A reduction reads its variable at the launch, and not where it is made.
// oracle: ok
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *total = sycl::malloc_shared<int>(1, q);
  auto adder = sycl::reduction(total, sycl::plus<>());
  *total = 0;
  q.parallel_for(sycl::range<1>(64), adder, [=](sycl::id<1>, auto &sum) { sum += 1; }).wait();
  int result = *total;
  sycl::free(total, q);
  return result - 64;
}
