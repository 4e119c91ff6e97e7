#pragma once
#include <sycl/sycl.hpp>

template <class T, sycl::usm::alloc Kind>
class Array {
 public:
  Array(sycl::queue q, std::size_t n) : q_(q), n_(n), data_(sycl::malloc<T>(n, q, Kind)) {}
  Array(const Array&) = delete;
  ~Array() { sycl::free(data_, q_); }
  T* data() const { return data_; }
  std::size_t size() const { return n_; }
  T back() const { return data_[n_ - 1]; }  // expect: device-pointer-on-host
  T front() const { return *data_; }

 private:
  sycl::queue q_;
  std::size_t n_;
  T* data_;
};

template <class T> using DeviceArray = Array<T, sycl::usm::alloc::device>;
template <class T> using PinnedArray = Array<T, sycl::usm::alloc::host>;
