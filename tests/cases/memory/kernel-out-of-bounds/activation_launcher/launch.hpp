#pragma once
#include <sycl/sycl.hpp>

#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))

constexpr int kBlockSize = 128;

template <class Kernel>
void launch_1d(sycl::queue& q, int n, Kernel kernel) {
  const sycl::range<3> block(1, 1, kBlockSize);
  const sycl::range<3> grid(1, 1, CEIL_DIV(n, kBlockSize));
  q.parallel_for(sycl::nd_range<3>(grid * block, block), kernel).wait();
}

inline int thread_index(const sycl::nd_item<3>& item) {
  return item.get_group(2) * item.get_local_range(2) + item.get_local_id(2);
}
