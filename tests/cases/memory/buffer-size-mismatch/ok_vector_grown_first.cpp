// A helper grows the vector before the buffer is built.
// oracle: ok
#include <sycl/sycl.hpp>
#include <vector>
void grow(std::vector<int> &v) { v.resize(64); }

int main() {
  sycl::queue q;
  std::vector<int> v(8);
  grow(v);
  sycl::buffer<int> b{v.data(), sycl::range<1>{64}};
  return 0;
}
