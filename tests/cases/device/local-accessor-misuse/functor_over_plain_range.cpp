// A functor holds a local accessor and is launched over a range.
// oracle: run-fails
#include <sycl/sycl.hpp>

using Scratch = sycl::local_accessor<int, 1>;
struct Stage {
  Scratch tile;
  void operator()(sycl::id<1> i) const { tile[i] = 1; }
};

int main() {
  sycl::queue q;
  q.submit([&](sycl::handler &h) {
    Scratch tile{64, h};
    h.parallel_for(sycl::range<1>(64), Stage{tile});  // expect: local-accessor-misuse
  }).wait();
  return 0;
}
