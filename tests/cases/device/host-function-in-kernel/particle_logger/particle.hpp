#pragma once
#include <cstdio>
#include <ctime>

#define SIM_WARN(text) std::fprintf(stdout, "%s\n", text)

namespace sim {
struct Stopwatch {
  Stopwatch() : started(std::clock()) {}  // expect: host-function-in-kernel
  long started;
};

struct Particle {
  float x, v;
  Particle& operator+=(float dt) {
    x += v * dt;
    if (x > 1e6f) SIM_WARN("escaped");  // expect: host-function-in-kernel
    return *this;
  }
  void dump() const { std::printf("%f %f\n", x, v); }
};
}  // namespace sim
