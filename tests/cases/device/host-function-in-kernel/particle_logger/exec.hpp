#pragma once
#include <sycl/sycl.hpp>

namespace sim {
class Executor {
 public:
  Executor() : queue_(sycl::property::queue::in_order{}) {}
  sycl::queue& queue() { return queue_; }

  template <class Body>
  void each(std::size_t count, Body&& body) {
    dispatch(sycl::range<1>(count), std::forward<Body>(body));
    queue_.wait();
  }

 private:
  template <class Body>
  void dispatch(sycl::range<1> range, Body body) {
    queue_.submit([&](sycl::handler& cgh) {
      cgh.parallel_for(range, [=](sycl::item<1> it) { body(it.get_linear_id()); });
    });
  }
  sycl::queue queue_;
};
}  // namespace sim
