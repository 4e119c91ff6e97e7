#pragma once
#include <cstddef>
#include <new>

namespace etl {
template <class T, std::size_t Capacity = 8>
class vector {
 public:
  vector() = default;
  vector(const vector&) = delete;
  void push_back(const T& value) { ::new (static_cast<void*>(items_ + size_++)) T(value); }
  const T* begin() const { return items_; }
  const T* end() const { return items_ + size_; }

 private:
  T items_[Capacity];
  std::size_t size_ = 0;
};

class Arena {
 public:
  void* malloc(std::size_t bytes) {
    void* block = bytes_ + used_;
    used_ += bytes;
    return block;
  }
  void free(void*) { used_ = 0; }

 private:
  alignas(8) char bytes_[64];
  std::size_t used_ = 0;
};

struct Link {
  int value;
  static void* operator new(std::size_t bytes, Arena& arena) { return arena.malloc(bytes); }
};
}  // namespace etl
