// Host calls hide in an operator and a constructor, two wrappers below the launch.
// oracle: compile-error
#include "exec.hpp"
#include "particle.hpp"

int main() {
  sim::Executor exec;
  const std::size_t count = 256;
  auto* particles = sycl::malloc_shared<sim::Particle>(count, exec.queue());
  for (std::size_t i = 0; i < count; ++i) particles[i] = {0.f, float(i)};
  exec.each(count, [=](std::size_t i) {
    sim::Stopwatch watch;
    particles[i] += 0.1f;
  });
  particles[0].dump();
  sycl::free(particles, exec.queue());
}
