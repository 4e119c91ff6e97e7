// A destructor frees only one of two members.
// oracle: runs-silently
#include <sycl/sycl.hpp>

struct Mesh {
  sycl::queue &q;
  float *x, *y;
  explicit Mesh(sycl::queue &q) : q{q} {
    x = sycl::malloc_device<float>(64, q);
    y = sycl::malloc_device<float>(64, q);  // expect: usm-leak
  }
  ~Mesh() { sycl::free(x, q); }
};

int main() {
  sycl::queue q;
  Mesh mesh{q};
  return 0;
}
