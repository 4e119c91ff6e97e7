#pragma once
#include <sycl/sycl.hpp>

namespace block {
struct Context {
  sycl::nd_item<1> item;
  int thread() const { return item.get_local_id(0); }
  int index() const { return item.get_group(0); }
  int size() const { return item.get_local_range(0); }
};

template <class T>
T sum(const Context& ctx, T value) {
  return sycl::reduce_over_group(ctx.item.get_group(), value, sycl::plus<T>());  // expect: divergent-group-call
}

template <class T>
T max(const Context& ctx, T value) {
  return sycl::reduce_over_group(ctx.item.get_group(), value, sycl::maximum<T>());
}
}  // namespace block
