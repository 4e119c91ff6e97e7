#pragma once
#include <sycl/sycl.hpp>
#include <vector>

namespace gpu {
template <class T>
class Vector {
 public:
  Vector(sycl::queue& q, const std::vector<T>& host) : q_(&q), size_(host.size()) {
    data_ = sycl::malloc_device<T>(size_, q);
    q.copy(host.data(), data_, size_).wait();
  }

  ~Vector() {
    sycl::free(data_, *q_);  // allow: usm-use-after-free
  }

  std::vector<T> download() const {
    std::vector<T> host(size_);
    q_->copy(data_, host.data(), size_).wait();  // expect: usm-use-after-free
    return host;
  }

  T* data() { return data_; }
  std::size_t size() const { return size_; }
  sycl::queue& queue() const { return *q_; }

 private:
  sycl::queue* q_;
  std::size_t size_;
  T* data_;
};
}  // namespace gpu
