// A launcher that is not in view is given the lambda, and may run it on the device.
// oracle: ok
#include <sycl/sycl.hpp>

template <class Launcher>
void mark(sycl::queue &q, sycl::buffer<int> &cells) {
  q.submit([&](sycl::handler &h) {
    sycl::accessor out{cells, h, sycl::write_only};
    Launcher::launch(h, [=](size_t index) { out[index] = 1; });
  });
}

int main() { return 0; }
