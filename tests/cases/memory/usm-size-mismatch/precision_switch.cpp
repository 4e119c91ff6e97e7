// The element type became a template parameter, and two sizes did not follow.
// SYCL 2020, "SYCL functions for explicit memory operations".
// oracle: run-fails
#include <sycl/sycl.hpp>
#include <vector>

template <class Real>
class Grid {
 public:
  Grid(sycl::queue& q, int nx, int ny) : q_(q), cells_(std::size_t(nx) * ny) {
    values_ = sycl::malloc_device<Real>(cells_, q_);
    flags_ = sycl::malloc_device<int>(cells_, q_);
    mask_ = sycl::malloc_device<char>(cells_, q_);
  }
  Grid(const Grid&) = delete;
  ~Grid() {
    sycl::free(values_, q_);
    sycl::free(flags_, q_);
    sycl::free(mask_, q_);
  }

  void reset() {
    q_.fill(values_, Real(1), cells_);
    q_.memset(mask_, 0, cells_);
    q_.memset(flags_, 0, cells_);  // expect: usm-size-mismatch
    q_.wait();
  }

  std::vector<Real> snapshot() const {
    std::vector<Real> host(cells_);
    const std::size_t bytes = sizeof(float) * cells_;
    q_.memcpy(host.data(), values_, bytes).wait();  // expect: usm-size-mismatch
    return host;
  }

 private:
  sycl::queue& q_;
  std::size_t cells_;
  Real* values_;
  int* flags_;
  char* mask_;
};

int main() {
  sycl::queue q;
  Grid<double> grid(q, 32, 16);
  grid.reset();
  return grid.snapshot().back() == 1.0 ? 0 : 1;
}
