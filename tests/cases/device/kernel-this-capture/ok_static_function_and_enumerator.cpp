// Static members and enumerators need no object.
// oracle: ok
#include <sycl/sycl.hpp>

struct Base { enum { Lanes = 4 }; static int twice(int x) { return 2 * x; } };
struct Solver : Base {
  int n = 1;
  void run(sycl::queue &q, int *p) {
    q.parallel_for(sycl::range<1>(64), [=](sycl::id<1> i) { for (int n = 0; n < Lanes; ++n) p[i] = twice(n); }).wait();
  }
};

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  Solver{}.run(q, out);
  sycl::free(out, q);
  return 0;
}
