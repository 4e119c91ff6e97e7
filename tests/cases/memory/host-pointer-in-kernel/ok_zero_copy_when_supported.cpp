// Host memory is used directly only where the device says that it can be.
// oracle: ok
#include <sycl/sycl.hpp>
#include <cstdlib>
#include <vector>

struct DeviceInfo {
  bool system_memory;
  explicit DeviceInfo(const sycl::device& d) : system_memory(d.has(sycl::aspect::usm_system_allocations)) {}
};

class Backend {
 public:
  Backend() : info_(q_.get_device()) {}

  float* allocate(std::size_t n) {
    if (info_.system_memory) return static_cast<float*>(std::malloc(n * sizeof(float)));
    return sycl::malloc_shared<float>(n, q_);
  }

  void release(float* p) {
    if (info_.system_memory) std::free(p);
    else sycl::free(p, q_);
  }

  void copy_doubled(const float* in, float* out, std::size_t n) {
    float* staged = nullptr;
    if (sycl::get_pointer_type(in, q_.get_context()) == sycl::usm::alloc::unknown) {
      staged = sycl::malloc_device<float>(n, q_);
      q_.copy(in, staged, n);
    }
    const float* source = staged ? staged : in;
    q_.parallel_for(n, [=](std::size_t i) { out[i] = 2 * source[i]; }).wait();
    if (staged) sycl::free(staged, q_);
  }

 private:
  sycl::queue q_{sycl::property::queue::in_order{}};
  DeviceInfo info_;
};

int main() {
  Backend backend;
  std::vector<float> input(64, 4.f);
  float* output = backend.allocate(input.size());
  backend.copy_doubled(input.data(), output, input.size());
  const bool good = output[63] == 8.f;
  backend.release(output);
  return good ? 0 : 1;
}
