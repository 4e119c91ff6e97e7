// Of two arrays of blocks, only one is released.
// oracle: runs-silently
#include <sycl/sycl.hpp>
void run(sycl::queue &q, int parts) {
  int *inputs[8], *outputs[8];
  for (int part = 0; part < parts; ++part) {
    inputs[part] = sycl::malloc_device<int>(16, q);
    outputs[part] = sycl::malloc_device<int>(16, q);  // expect: usm-leak
  }
  for (int part = 0; part < parts; ++part) sycl::free(inputs[part], q);
}
int main(int argc, char **) {
  sycl::queue q;
  run(q, argc);
}
