#pragma once
#include <sycl/sycl.hpp>

class Stream {
 public:
  template <class T>
  void download(T* host, const T* device, std::size_t count) { q_.memcpy(host, device, count * sizeof(T)); }

  template <class F>
  void launch(std::size_t n, F f) { q_.parallel_for(n, [=](std::size_t i) { f(i); }); }

  void check_errors() { q_.throw_asynchronous(); }
  void synchronize() { q_.wait_and_throw(); }
  sycl::queue& native() { return q_; }

 private:
  sycl::queue q_{sycl::property::queue::in_order{}};
};
