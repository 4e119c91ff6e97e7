// A functor that takes an nd_item is a kernel, though its launcher is not in view.
// oracle: link-error
#include <sycl/sycl.hpp>

// Defined in a library that is not in view.
template <class Kernel>
void launch(size_t items, size_t group_size, Kernel kernel);

template <bool Everybody>
struct Halve {
  int* data;
  void operator()(sycl::nd_item<1> item) const {
    if (Everybody || item.get_local_id(0) < 32) {
      sycl::group_barrier(item.get_group());  // expect: divergent-group-call
      data[item.get_global_id(0)] /= 2;
    }
  }
};

void halve(int* data) { launch(64, 64, Halve<false>{data}); }

int main() {
  int data[64] = {};
  halve(data);
}
