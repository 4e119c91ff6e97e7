#pragma once
#include <sycl/sycl.hpp>
#include <cstdint>

#define PIX_API extern SYCL_EXTERNAL

namespace pix {
typedef std::uint8_t channel;
struct Rgb {
  channel r, g, b;
  SYCL_EXTERNAL unsigned sum() const;
};

PIX_API channel luma(Rgb colour);
PIX_API channel blend(channel a, channel b, unsigned weight = 128);
PIX_API channel reserved_for_later(Rgb colour);
}  // namespace pix
