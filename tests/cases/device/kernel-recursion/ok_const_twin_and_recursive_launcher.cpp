// A non-const member calls its const twin, under a recursive host launcher.
// oracle: ok
#include <sycl/sycl.hpp>

struct Row {
  int *p;
  const int &get(int i) const { return p[i]; }
  int &get(int i) { return const_cast<int &>(static_cast<const Row &>(*this).get(i)); }
};
void sweep(sycl::queue &q, int *p, int n) {
  if (n == 0) return;
  q.single_task([=] { Row r{p}; r.get(n) = n; }).wait();
  sweep(q, p, n / 2);
}

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  sweep(q, out, 32);
  sycl::free(out, q);
  return 0;
}
