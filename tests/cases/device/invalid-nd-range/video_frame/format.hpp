#pragma once
#include <cstddef>

#define TILE_EDGE 16

namespace video {
struct FullHd {
  static constexpr std::size_t width = 1920;
  static constexpr std::size_t height = 1080;
};

constexpr std::size_t round_up(std::size_t n, std::size_t to) { return (n + to - 1) / to * to; }
}  // namespace video
