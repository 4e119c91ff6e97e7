// A second accessor reads the same buffer, so the contents are kept.
// oracle: ok
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int data[4] = {1, 2, 3, 4};
  sycl::buffer<int> b{data, 4};
  q.submit([&](sycl::handler &h) {
    sycl::accessor r{b, h, sycl::read_only};
    sycl::accessor w{b, h, sycl::write_only};
    h.parallel_for(w.get_range(), [=](sycl::id<1> i) { w[i] += r[i]; });
  }).wait();
  return 0;
}
