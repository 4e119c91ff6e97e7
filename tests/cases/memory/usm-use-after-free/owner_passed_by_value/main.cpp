// An owner without a copy constructor is passed by value, and the copy frees the block.
// SYCL 2020, "Memory deallocation functions".
// oracle: run-fails
#include "device_vector.hpp"

template <class T>
void scale(gpu::Vector<T> v, T factor) {
  T* data = v.data();
  v.queue().parallel_for(v.size(), [=](std::size_t i) { data[i] *= factor; }).wait();
}

int main() {
  sycl::queue q;
  gpu::Vector<float> prices(q, std::vector<float>(1000, 2.f));
  scale(prices, 1.5f);
  return prices.download()[999] == 3.f ? 0 : 1;
}
