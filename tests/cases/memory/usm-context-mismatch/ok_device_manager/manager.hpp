#pragma once
#include <sycl/sycl.hpp>
#include <memory>
#include <vector>

class DeviceManager {
 public:
  static DeviceManager& instance();
  const sycl::context& context() const { return context_; }
  sycl::queue& new_stream();

 private:
  DeviceManager() : context_(device_) {}
  sycl::device device_;
  sycl::context context_;
  std::vector<std::unique_ptr<sycl::queue>> streams_;
};
