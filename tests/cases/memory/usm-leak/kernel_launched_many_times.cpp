// A kernel that is launched too often to follow still takes no ownership.
// oracle: runs-silently
#include <sycl/sycl.hpp>
void step(sycl::queue &q, int *cells) { q.single_task([=] { *cells = 1; }).wait(); }
void four_steps(sycl::queue &q, int *cells) { step(q, cells), step(q, cells), step(q, cells), step(q, cells); }
int main() {
  sycl::queue q;
  int *cells = sycl::malloc_device<int>(1, q);  // expect: usm-leak
  four_steps(q, cells);
  four_steps(q, cells);
}
