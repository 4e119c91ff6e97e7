#include "timing.hpp"

ScopedRegion::ScopedRegion(sycl::queue q, double& seconds)
    : q_(std::move(q)), seconds_(seconds), start_(std::chrono::steady_clock::now()) {}

ScopedRegion::~ScopedRegion() {
  q_.wait();
  seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

double kernel_seconds(const sycl::event& e) {
  using namespace sycl::info;
  const auto end = e.get_profiling_info<event_profiling::command_end>();
  return (end - e.get_profiling_info<event_profiling::command_start>()) * 1e-9;
}

sycl::queue make_profiling_queue() {
  const sycl::property_list properties{sycl::property::queue::enable_profiling{}};
  return sycl::queue(sycl::default_selector_v, properties);
}
