// The project's own vector and operator new do not allocate.
// oracle: ok
#include <sycl/sycl.hpp>

namespace tiny {
template <class T> struct vector { T v[4]; };
struct Node {
  int v;
  Node(int v) : v(v) {}
  Node(const Node &) = delete;
  static void *operator new(size_t, int *arena) { return arena; }
};
}
using namespace tiny;

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.single_task([=] {
    vector<int> a{{1, 2, 3, 4}};
    new (out) Node(a.v[1]);
  }).wait();
  sycl::free(out, q);
  return 0;
}
