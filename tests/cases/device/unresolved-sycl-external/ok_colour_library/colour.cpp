#include "colour.hpp"

unsigned pix::Rgb::sum() const { return r + g + b; }

unsigned char pix::luma(const Rgb c) { return static_cast<channel>(c.sum() / 3); }

namespace pix {
std::uint8_t blend(const std::uint8_t under, const std::uint8_t over, unsigned int alpha) {
  return static_cast<channel>((under * (256 - alpha) + over * alpha) >> 8);
}
}  // namespace pix
