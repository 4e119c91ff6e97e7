// A functor that is built in the launch takes its member array along.
// oracle: ok
#include <sycl/sycl.hpp>

struct Sums {
  Sums(int *out, int count) : out(out) {
    for (int i = 0; i < count; ++i) ends[i] = i;
  }
  void operator()(sycl::id<1> i) const { out[i] = ends[i]; }
  int *out;
  int ends[4];
};

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(4, q);
  q.parallel_for(sycl::range<1>(4), Sums(out, 4)).wait();
  sycl::free(out, q);
}
