// A size in bytes is a quarter of an allocation that was itself given in bytes.
// oracle: ok
#include <sycl/sycl.hpp>

void upload(sycl::queue &q, const float *plane, size_t plane_bytes) {
  float *planes = static_cast<float *>(sycl::malloc_device(4 * plane_bytes, q));
  q.memcpy(planes, plane, plane_bytes).wait();
  sycl::free(planes, q);
}

int main() {}
