// A destructor deletes a member that holds host USM.
// oracle: run-fails
#include <sycl/sycl.hpp>

template <class T> class Pinned {
  T *p_;
 public:
  Pinned(size_t n, sycl::queue &q) : p_{sycl::malloc_host<T>(n, q)} {}
  ~Pinned() { delete[] p_; }  // expect: mismatched-free
};

int main() {
  sycl::queue q;
  Pinned<float> staging{64, q};
  return 0;
}
