// A reduction starts from its identity, and a read is guarded by beta.
// oracle: ok
#include <sycl/sycl.hpp>

void axpby(sycl::queue &q, int *y, int beta) {
  q.parallel_for(64, [=](auto i) { y[i] = beta != 0 ? beta * y[i] + 1 : 1; }).wait();
}

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  axpby(q, out, 0);
  auto sum = sycl::malloc_device<int>(1, q);
  const sycl::property_list fresh{sycl::property::reduction::initialize_to_identity{}};
  q.parallel_for(sycl::range<1>(64), sycl::reduction(sum, sycl::plus<>(), fresh), [=](sycl::id<1> i, auto &s) { s += out[i]; }).wait();
  sycl::free(sum, q);
  sycl::free(out, q);
  return 0;
}
