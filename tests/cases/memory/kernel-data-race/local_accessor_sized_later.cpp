// A default-constructed local accessor is local memory, though it gets its size out of view.
// oracle: link-error
#include <sycl/sycl.hpp>

// Defined in a library that is not in view.
template <class Kernel>
void launch(sycl::queue& q, size_t items, size_t group_size, Kernel kernel);

struct Mirror {
  explicit Mirror(int* data) : data(data), tile() {}
  void reserve(sycl::handler& h) { tile = sycl::local_accessor<int>(64, h); }
  void operator()(sycl::nd_item<1> item) const {
    int id = item.get_local_id(0);
    tile[id] = data[id];
    data[id] = tile[id ^ 1];  // expect: kernel-data-race
  }
  int* data;
  sycl::local_accessor<int> tile;
};

int main() {
  sycl::queue q;
  int* data = sycl::malloc_shared<int>(64, q);
  launch(q, 64, 64, Mirror(data));
  sycl::free(data, q);
}
