#pragma once
#include <sycl/sycl.hpp>

namespace blas {
template <class T> class ScalKernel;
template <class T> class CopyKernel;

template <class T>
sycl::event scal(sycl::queue& q, T alpha, T* x, std::size_t n) {
  return q.parallel_for<ScalKernel<T>>(sycl::range<1>(n), [=](sycl::id<1> i) { x[i] *= alpha; });
}

// The name leaves out the stride.
template <class T, int Stride>
sycl::event copy(sycl::queue& q, const T* x, T* y, std::size_t n) {
  return q.submit([&](sycl::handler& h) {
    h.template parallel_for<CopyKernel<T>>(sycl::range<1>(n), [=](sycl::id<1> i) { y[i] = x[i * Stride]; });  // expect: kernel-name
  });
}
}  // namespace blas
