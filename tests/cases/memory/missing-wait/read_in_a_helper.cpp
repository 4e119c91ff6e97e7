// The helper is innocent: the finding is on the call that hands it unfinished data.
// oracle: runs-silently
#include <sycl/sycl.hpp>
#include <vector>

int first_of(const int *values) { return values[0]; }

int main() {
  sycl::queue q{sycl::property::queue::in_order{}};
  std::vector<int> result(64);
  int *data = sycl::malloc_device<int>(64, q);
  q.fill(data, 1, 64);
  q.memcpy(result.data(), data, 64 * sizeof(int));
  volatile int first = first_of(result.data());  // expect: missing-wait
  q.wait();
  sycl::free(data, q);
}
