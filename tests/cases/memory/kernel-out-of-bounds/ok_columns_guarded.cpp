// The extra work-items of a rounded-up row leave.
// oracle: ok
#include <sycl/sycl.hpp>

unsigned groups_for(unsigned count, unsigned size) { return count % size ? count / size + 1 : count / size; }

void clear_last_row(sycl::queue& q, unsigned width, unsigned height) {
  int* image = sycl::malloc_device<int>(width * height, q);
  q.parallel_for(sycl::nd_range<1>(groups_for(width, 64) * 64, 64), [=](sycl::nd_item<1> item) {
    size_t column = item.get_global_id(0);
    if (column >= width) return;
    image[(height - 1) * width + column] = 0;
  }).wait();
  sycl::free(image, q);
}

int main(int argc, char**) {
  sycl::queue q;
  clear_last_row(q, 99 + argc, 9 + argc);
}
