#include "manager.hpp"

DeviceManager& DeviceManager::instance() {
  static DeviceManager manager;
  return manager;
}

sycl::queue& DeviceManager::new_stream() {
  sycl::context shared = context_;
  streams_.push_back(std::make_unique<sycl::queue>(shared, device_, sycl::property::queue::in_order{}));
  return *streams_.back();
}
