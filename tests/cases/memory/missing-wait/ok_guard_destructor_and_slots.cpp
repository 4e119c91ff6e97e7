// A destructor waits, and so does a loop over stored events.
// oracle: ok
#include <sycl/sycl.hpp>
#include <array>
struct Drain { sycl::queue &q; ~Drain() { q.wait(); } };

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  {
    Drain guard{q};
    q.parallel_for(64, [=](auto i) { out[i] = 1; });
  }
  out[0] += 1;
  std::array<sycl::event, 2> slots;
  for (int s = 0; s < 2; ++s) slots[s] = q.fill(out + 32 * s, s, 32);
  for (auto &e : slots) e.wait();
  out[0] += out[32];
  sycl::free(out, q);
  return 0;
}
