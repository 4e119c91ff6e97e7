#pragma once
#include <sycl/sycl.hpp>

enum class Place { Heap, Pinned, Device };

class Storage {
 public:
  Storage(sycl::queue& q, Place place, std::size_t count);
  Storage(const Storage&) = delete;
  ~Storage();
  float* interior() const { return interior_; }
  void clear();
  float first();

 private:
  static constexpr int kGhost = 2;
  sycl::queue& q_;
  sycl::context context_;
  Place place_;
  std::size_t count_;
  float* interior_;
};
