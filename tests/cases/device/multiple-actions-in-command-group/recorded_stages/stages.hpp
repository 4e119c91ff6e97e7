#pragma once
#include <sycl/sycl.hpp>

namespace audio {
struct Block {
  float* samples;
  std::size_t frames;
};

inline void after(sycl::handler& cgh, const std::vector<sycl::event>& events) { cgh.depends_on(events); }

inline void record_gain(sycl::handler& cgh, Block block, float gain) {
  cgh.parallel_for(block.frames, [=](std::size_t i) { block.samples[i] *= gain; });
}

inline void record_clip(sycl::handler& cgh, Block block) {
  cgh.parallel_for(block.frames, [=](std::size_t i) { block.samples[i] = sycl::fmin(block.samples[i], 1.f); });
}
}  // namespace audio
