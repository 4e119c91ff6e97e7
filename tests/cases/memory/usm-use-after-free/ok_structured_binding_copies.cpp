// A structured binding without `&` names the parts of a copy.
// oracle: ok
#include <sycl/sycl.hpp>

struct Totals {
  int count, sum;
};

int main() {
  sycl::queue q;
  Totals *totals = sycl::malloc_shared<Totals>(1, q);
  q.single_task([=] { *totals = {2, 5}; }).wait();
  auto [count, sum] = totals[0];
  sycl::free(totals, q);
  return count + sum == 7 ? 0 : 1;
}
