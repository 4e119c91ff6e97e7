// A parameter, a local and a member share names with C functions.
// oracle: ok
#include <sycl/sycl.hpp>

struct Sim {
  int t;
  int clock() const { return t; }
  int tick() const { return clock() + 1; }
};
template <class F> int draw(F random) { return random(); }

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.single_task([=] {
    auto time = [](int x) { return x + 1; };
    out[0] = time(1) + draw([] { return 4; }) + Sim{2}.tick();
  }).wait();
  sycl::free(out, q);
  return 0;
}
