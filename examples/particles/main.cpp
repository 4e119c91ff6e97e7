#include <sycl/sycl.hpp>

#include <cstdlib>
#include <vector>

#include "settings.hpp"

float jitter() { return std::rand() % 100 * 0.01f; }

int main() {
  sycl::queue q;
  const int count = setting("PARTICLES", 1024);

  std::vector<float> speeds(count);
  q.memset(speeds.data(), 0, count * sizeof(float)).wait();

  float* positions = sycl::malloc_shared<float>(count, q);
  q.parallel_for(count, [=](sycl::id<1> i) { positions[i] = jitter(); }).wait();
  sycl::free(positions, q);
}
