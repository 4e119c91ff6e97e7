// Only the host instance of a template calls a virtual member.
// oracle: ok
#include <sycl/sycl.hpp>

struct Dynamic { virtual int size() const { return 1; } };
struct Plain { int size() const { return 2; } };
template <class T> int measure(const T &t) { return t.size(); }

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  out[1] = measure(Dynamic{});
  q.single_task([=] { out[0] = measure(Plain{}); }).wait();
  sycl::free(out, q);
  return 0;
}
