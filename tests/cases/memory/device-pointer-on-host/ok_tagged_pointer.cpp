// The tag says that the pointer is to numbers, so the arm that takes it for an object never runs.
// oracle: ok
#include <sycl/sycl.hpp>
#include <cstdlib>

struct Matrix {
  int rows;
};

int rows_of(void *data, bool is_matrix) { return is_matrix ? static_cast<Matrix *>(data)->rows : 1; }

int main() {
  sycl::queue q;
  float *line = sycl::malloc_device<float>(64, q);
  int rows = rows_of(line, std::atoi("0"));
  sycl::free(line, q);
  return rows - 1;
}
