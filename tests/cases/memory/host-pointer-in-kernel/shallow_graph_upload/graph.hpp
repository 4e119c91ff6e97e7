#pragma once
#include <sycl/sycl.hpp>
#include <vector>

struct GraphView {
  int vertices;
  const int* offsets;
  const float* weights;
};

class Graph {
 public:
  explicit Graph(int vertices);
  GraphView view() const { return {int(offsets_.size()) - 1, offsets_.data(), weights_.data()}; }

 private:
  std::vector<int> offsets_;
  std::vector<float> weights_;
};

template <class T>
T* to_device(sycl::queue& q, const T* host, std::size_t count) {
  T* copy = sycl::malloc_device<T>(count, q);
  q.memcpy(copy, host, count * sizeof(T)).wait();
  return copy;
}
