// A by-value copy of an owner frees the block.
// oracle: run-fails
#include <sycl/sycl.hpp>

struct Owner {
  sycl::queue q;
  int *p;
  ~Owner() { sycl::free(p, q); }  // allow: usm-use-after-free
};
void inspect(Owner o) { o.p[0] = 1; }

int main() {
  sycl::queue q;
  Owner o{q, sycl::malloc_shared<int>(64, q)};
  inspect(o);
  o.p[1] = 2;  // expect: usm-use-after-free
  return 0;
}
