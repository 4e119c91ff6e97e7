// Growing frees the old block while the copy out of it is pending, as CUDA code may.
// SYCL 2020, "Memory deallocation functions".
// Timing-dependent: the copy may lose its source.
// oracle: runs-silently
#include <sycl/sycl.hpp>

template <class T>
class DeviceList {
 public:
  DeviceList(sycl::queue& q, std::size_t capacity, T value)
      : q_(q), capacity_(capacity), data_(sycl::malloc_device<T>(capacity, q)) {
    q_.fill(data_, value, capacity_);
  }
  DeviceList(const DeviceList&) = delete;
  ~DeviceList() {
    q_.wait();
    sycl::free(data_, q_);
  }

  void grow() {
    T* larger = sycl::malloc_device<T>(2 * capacity_, q_);
    const T* old = data_;
    const std::size_t kept = capacity_;
    q_.parallel_for(2 * kept, [=](std::size_t i) { larger[i] = i < kept ? old[i] : T{}; });
    sycl::free(data_, q_);  // expect: usm-free-in-flight
    data_ = larger;
    capacity_ *= 2;
  }

  T at(std::size_t i) const {
    T value;
    q_.copy(data_ + i, &value, 1).wait();
    return value;
  }

 private:
  sycl::queue& q_;
  std::size_t capacity_;
  T* data_;
};

int main() {
  sycl::queue q{sycl::property::queue::in_order{}};
  DeviceList<int> neighbours(q, 256, 9);
  neighbours.grow();
  return neighbours.at(255) == 9 && neighbours.at(256) == 0 ? 0 : 1;
}
