#pragma once
#include <sycl/sycl.hpp>

template <class T> void sweep(sycl::queue &q, T *cells, int count) {
  q.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
     for (int i = item.get_local_id(0); i < count; i += 64) {
       cells[i] = T(i);
       sycl::group_barrier(item.get_group());
     }
   }).wait();
}
