#pragma once
#include <sycl/sycl.hpp>
#include <unordered_map>
#include <vector>

class Pool {
 public:
  explicit Pool(sycl::queue& q) : q_(q) {}
  ~Pool() {
    q_.wait();
    for (auto& [block, bytes] : sizes_) sycl::free(block, q_);
  }

  void* malloc(std::size_t bytes) {
    if (!idle_.empty() && sizes_[idle_.back()] >= bytes) {
      void* reused = idle_.back();
      idle_.pop_back();
      return reused;
    }
    void* block = sycl::malloc_device(bytes, q_);
    sizes_[block] = bytes;
    return block;
  }
  void free(void* block) { idle_.push_back(block); }

 private:
  sycl::queue& q_;
  std::unordered_map<void*, std::size_t> sizes_;
  std::vector<void*> idle_;
};

template <class T>
struct Lease {
  Lease(Pool& pool, std::size_t n) : pool(pool), ptr(static_cast<T*>(pool.malloc(n * sizeof(T)))) {}
  Lease(const Lease&) = delete;
  ~Lease() { pool.free(ptr); }
  Pool& pool;
  T* ptr;
};
