// Whichever way an unknown flag goes, the copy is done.
// oracle: ok
#include <sycl/sycl.hpp>
#include <cstdio>
void solve(sycl::queue &q, int *device, int *answer, int value) {
  q.single_task([=] { *device = value; });
  q.memcpy(answer, device, sizeof(int)).wait();
}
int main() {
  sycl::queue q{sycl::property::queue::in_order()};
  int *device = sycl::malloc_device<int>(1, q), answer = 0, is_fast = 0;
  std::sscanf("1", "%d", &is_fast);
  if (is_fast) solve(q, device, &answer, 1);
  else solve(q, device, &answer, 2);
  const int seen = answer;
  q.wait();
  sycl::free(device, q);
  return seen == 1 ? 0 : 1;
}
