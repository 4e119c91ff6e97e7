#pragma once
#include <sycl/sycl.hpp>

constexpr int kThreads = 64;

// Written for a warp that ran in lock step.
inline int block_scan(int value, int* shared, const sycl::nd_item<3>& item) {
  const int tid = item.get_local_id(2);
  shared[tid] = value;
  for (int offset = 1; offset < kThreads; offset *= 2) {
    sycl::group_barrier(item.get_group());
    const int earlier = tid >= offset ? shared[tid - offset] : 0;
    shared[tid] += earlier;  // expect: kernel-data-race
  }
  return shared[tid];
}

inline void scan_kernel(int* data, int* grand_total, int* shared, const sycl::nd_item<3>& item) {
  const int i = item.get_global_id(2);
  const int prefix = block_scan(data[i], shared, item);
  data[i] = prefix;
  if (item.get_local_id(2) == kThreads - 1) {
    sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::work_group>(*grand_total) += prefix;  // expect: atomic-ref-mismatch
  }
}
