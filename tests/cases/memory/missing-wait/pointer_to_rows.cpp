// The target is declared as a pointer to arrays.
// oracle: run-fails
// Timing-dependent: the command may finish first.
#include <sycl/sycl.hpp>
int main() {
  sycl::queue q;
  float *device = sycl::malloc_device<float>(32, q);
  q.fill(device, 1.0f, 32).wait();
  float (*rows)[8] = new float[4][8]();
  q.memcpy(rows, device, 32 * sizeof(float));
  const float corner = rows[0][0];  // expect: missing-wait
  q.wait();
  delete[] rows;
  sycl::free(device, q);
  return corner == 1 ? 0 : 1;
}
