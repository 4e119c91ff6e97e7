// A semicolon after the body of a member template does not make it a mere declaration.
// oracle: ok
#include <sycl/sycl.hpp>

struct Slice {
  template <typename T> float operator()(T &&index) const { return 0.5f * index; };
};

int main() {
  sycl::queue q;
  float *area = sycl::malloc_shared<float>(1, q);
  q.single_task([=, slice = Slice{}] { *area = slice(3); }).wait();
  sycl::free(area, q);
}
