// Each worker builds a context of its own, and one is handed the other's block.
// SYCL 2020, "Kinds of unified shared memory".
// oracle: sanitizer
#include <sycl/sycl.hpp>

class Worker {
 public:
  Worker(const sycl::device& device, std::size_t n)
      : context_(device), q_(context_, device), n_(n), domain_(sycl::malloc_device<float>(n, q_)) {
    q_.fill(domain_, 1.f, n_).wait();
  }
  Worker(const Worker&) = delete;
  ~Worker() { sycl::free(domain_, context_); }

  void absorb_halo(const Worker& neighbour) {
    float* mine = domain_;
    const float* theirs = neighbour.domain_;
    const std::size_t last = neighbour.n_ - 1;
    q_.single_task([=] { mine[0] += theirs[last]; }).wait();  // expect: usm-context-mismatch
  }

  float edge() {
    float value = 0;
    q_.copy(domain_, &value, 1).wait();
    return value;
  }

 private:
  sycl::context context_;
  sycl::queue q_;
  std::size_t n_;
  float* domain_;
};

int main() {
  const sycl::device device{sycl::default_selector_v};
  Worker left(device, 64);
  Worker right(device, 64);
  right.absorb_halo(left);
  return right.edge() == 2.f && left.edge() == 1.f ? 0 : 1;
}
