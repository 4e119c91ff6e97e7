// The struct is copied to the device, but only one of the two arrays that it points to.
// SYCL 2020, "Kinds of unified shared memory".
// oracle: runs-silently
#include "graph.hpp"

int main() {
  sycl::queue q;
  const Graph graph(50);
  GraphView staged = graph.view();
  int* offsets = to_device(q, staged.offsets, staged.vertices + 1);
  staged.offsets = offsets;
  GraphView* g = to_device(q, &staged, 1);
  float* strength = sycl::malloc_shared<float>(50, q);

  q.parallel_for(50, [=](std::size_t v) {
    float sum = 0;
    for (int e = g->offsets[v]; e < g->offsets[v + 1]; ++e)
      sum += g->weights[e];  // expect: host-pointer-in-kernel
    strength[v] = sum;
  }).wait();

  const bool good = strength[49] == 0.5f;
  sycl::free(strength, q);
  sycl::free(g, q);
  sycl::free(offsets, q);
  return good ? 0 : 1;
}
