// A kernel that reads at very many offsets still races with its own next launch.
// oracle: runs-silently
#include <sycl/sycl.hpp>
#define FOUR(at) (table[at] + table[at + 1] + table[at + 2] + table[at + 3])
#define TWENTY(at) (FOUR(at) + FOUR(at + 4) + FOUR(at + 8) + FOUR(at + 12) + FOUR(at + 16))
int main() {
  sycl::queue q;
  int *table = sycl::malloc_device<int>(80, q), *sum = sycl::malloc_device<int>(1, q);
  q.fill(table, 1, 80).wait();
  for (int round = 0; round < 2; ++round)
    q.single_task([=] { *sum = TWENTY(0) + TWENTY(20) + TWENTY(40) + TWENTY(60) + round; });  // expect: unordered-commands
  q.wait();
  sycl::free(table, q);
  sycl::free(sum, q);
}
