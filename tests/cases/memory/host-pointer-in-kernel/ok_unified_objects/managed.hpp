#pragma once
#include <sycl/sycl.hpp>
#include <vector>

namespace rt {
inline sycl::queue& queue() {
  static sycl::queue q{sycl::property::queue::in_order{}};
  return q;
}

struct Managed {
  static void* operator new(std::size_t bytes) { return sycl::malloc_shared(bytes, queue()); }
  static void operator delete(void* p) { sycl::free(p, queue()); }
};

template <class T>
struct SharedAllocator {
  using value_type = T;
  SharedAllocator() = default;
  template <class U> SharedAllocator(const SharedAllocator<U>&) {}
  T* allocate(std::size_t n) { return sycl::malloc_shared<T>(n, queue()); }
  void deallocate(T* p, std::size_t) { sycl::free(p, queue()); }
  bool operator==(const SharedAllocator&) const { return true; }
  bool operator!=(const SharedAllocator&) const { return false; }
};

template <class T>
using vector = std::vector<T, SharedAllocator<T>>;

inline void* malloc(std::size_t bytes) { return sycl::malloc_host(bytes, queue()); }
inline void free(void* p) { sycl::free(p, queue()); }
}  // namespace rt
