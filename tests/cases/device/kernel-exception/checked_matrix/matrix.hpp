#pragma once
#include <cstddef>
#include "check.hpp"

namespace la {
template <class T>
struct MatrixView {
  T* data;
  std::size_t rows, cols;

  T& operator()(std::size_t r, std::size_t c) const {
    LA_CHECK(r < rows && c < cols, "index");  // expect: kernel-exception
    return data[r * cols + c];
  }

  MatrixView reshaped(std::size_t r, std::size_t c) const {
    LA_CHECK(r * c == rows * cols, "shape");
    return {data, r, c};
  }
};

constexpr std::size_t tile_for(std::size_t n) { return n % 4 == 0 ? 4 : throw std::logic_error("tile"); }
}  // namespace la
