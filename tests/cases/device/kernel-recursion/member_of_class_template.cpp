// A member of a class template calls itself with the same arguments.
// oracle: compile-error
#include <sycl/sycl.hpp>

template <class T> struct Euclid {
  T run(T a, T b) const {
    return b == 0 ? a : this->run(b, a % b);  // expect: kernel-recursion
  }
};

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.parallel_for(64, [=](auto i) { out[i] = Euclid<int>{}.run(int(i), 6); }).wait();
  sycl::free(out, q);
  return 0;
}
