// An event kept in a member orders commands on two queues.
// oracle: ok
#include <sycl/sycl.hpp>

struct Chain {
  sycl::event last;
  template <class F> void then(sycl::queue &q, F f) { last = q.parallel_for(sycl::range<1>(64), last, f); }
};

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  sycl::queue other{q.get_context(), q.get_device()};
  Chain c;
  c.then(q, [=](sycl::id<1> i) { out[i] = 1; });
  c.then(other, [=](sycl::id<1> i) { out[i] += 1; });
  c.last.wait();
  sycl::free(out, q);
  return 0;
}
