// A moved-from owner, and different elements of a pointer array.
// oracle: ok
#include <sycl/sycl.hpp>
#include <utility>
struct Owner {
  sycl::queue &q;
  int *p;
  Owner(sycl::queue &q) : q(q), p(sycl::malloc_shared<int>(4, q)) {}
  Owner(Owner &&o) : q(o.q), p(std::exchange(o.p, nullptr)) {}
  ~Owner() { sycl::free(p, q); }
};
Owner make(sycl::queue &q) { Owner a{q}; return Owner{std::move(a)}; }

int main() {
  sycl::queue q;
  Owner b = make(q);
  b.p[0] = 1;
  int *rows[2];
  for (auto &r : rows) r = sycl::malloc_shared<int>(4, q);
  sycl::free(rows[0], q);
  rows[1][0] = 1;
  sycl::free(rows[1], q);
  return 0;
}
