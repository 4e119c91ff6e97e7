// The name of a wrapper's kernel depends on the tag its caller gives.
// oracle: ok
#include <sycl/sycl.hpp>

template <class Tag> class Named;
template <class Tag, class F> void launch(sycl::queue &q, F f) { q.single_task<Named<Tag>>([=] { f(); }).wait(); }

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  launch<class First>(q, [=] { out[0] = 1; });
  launch<class Second>(q, [=] { out[0] = 2; });
  sycl::free(out, q);
  return 0;
}
