// The size of one row is given in bytes, without `sizeof`.
// oracle: ok
#include <sycl/sycl.hpp>
#include <vector>
int main(int argc, char **) {
  sycl::queue q;
  const size_t rows = std::min(argc, 8), width = std::max(argc, 8);
  std::vector<float> image(rows * width, 1);
  float *device = sycl::malloc_device<float>(rows * width, q);
  for (size_t row = 0; row < rows; ++row)
    q.memcpy(device + row * width, &image[row * width], 4 * width).wait();
  sycl::free(device, q);
}
