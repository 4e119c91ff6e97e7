// Capturing a reference by copy copies the value it names.
// oracle: ok
#include <sycl/sycl.hpp>

void spread(sycl::queue &q, int *&p, const int &value) {
  auto &alias = value;
  q.parallel_for(64, [=](auto i) { p[i] = value + alias; }).wait();
}

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  int v = 3;
  spread(q, out, v);
  sycl::free(out, q);
  return 0;
}
