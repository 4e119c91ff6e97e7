// The body given to the device loop takes one variable by reference; the host loop may take all.
// oracle: compile-error
#include "loops.hpp"

static void initialise(const grid::Box& box, float* phi, float amplitude) {
  const int nx = box.nx;
  grid::ParallelFor(box, [=, &amplitude](int i, int j) {
    auto ramp = [&](int k) { return float(k) / nx; };
    const float shape = ramp(i) * ramp(j);
    phi[j * nx + i] = amplitude * shape;  // expect: kernel-reference-capture
  });
  grid::stream().wait();
}

int main() {
  const grid::Box box{16, 8};
  float* phi = sycl::malloc_shared<float>(box.cells(), grid::stream());
  initialise(box, phi, 2.f);
  float total = 0;
  grid::LoopOnCpu(box, [&](int i, int j) { total += phi[j * box.nx + i]; });
  sycl::free(phi, grid::stream());
  return total > 0 ? 0 : 1;
}
