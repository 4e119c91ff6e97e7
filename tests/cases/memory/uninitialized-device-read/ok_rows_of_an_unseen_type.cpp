// The element type comes from a header that is not read, so a subscript may only pick a row.
// oracle: ok
#include <sycl/sycl.hpp>
#include <csetjmp>
int main() {
  sycl::queue q;
  jmp_buf *rows = sycl::malloc_device<jmp_buf>(8, q);
  q.parallel_for(sycl::range<1>(8), [=](sycl::id<1> i) { rows[i[0]][0] = {}; }).wait();
  sycl::free(rows, q);
}
