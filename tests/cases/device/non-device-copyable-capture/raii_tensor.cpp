// Owners are captured where their pointers were meant: a class with a destructor, and a shared_ptr.
// oracle: compile-error
#include <sycl/sycl.hpp>
#include <memory>

namespace nn {
template <class T>
std::shared_ptr<T> make_usm(sycl::queue& q, std::size_t n) {
  return std::shared_ptr<T>(sycl::malloc_shared<T>(n, q), [q](T* p) { sycl::free(p, q); });
}

class Shape {
 public:
  Shape(int rows, int cols) : dims_{rows, cols} {}
  Shape(const Shape& other) : dims_{other.dims_[0], other.dims_[1]} {}
  int cols() const { return dims_[1]; }
  std::size_t size() const { return std::size_t(dims_[0]) * dims_[1]; }

 private:
  int dims_[2];
};

struct Layout {
  Shape shape;
  bool transposed = false;
};

void add_bias(sycl::queue& q, float* x, const Layout& layout, std::shared_ptr<float> bias) {
  q.parallel_for(layout.shape.size(), [=](std::size_t i) {
    const int column = i % layout.shape.cols();  // expect: non-device-copyable-capture
    x[i] += bias.get()[column];  // expect: non-device-copyable-capture
    if (layout.transposed) x[i] = -x[i];
  }).wait();
}

void fill(sycl::queue& q, const std::shared_ptr<float>& owner, const Shape& shape, float value) {
  q.parallel_for(shape.size(), [p = owner.get(), value](std::size_t i) { p[i] = value; }).wait();
}
}  // namespace nn

int main() {
  sycl::queue q;
  const nn::Layout layout{nn::Shape(4, 8)};
  auto x = nn::make_usm<float>(q, 32);
  auto bias = nn::make_usm<float>(q, 8);
  nn::fill(q, x, layout.shape, 1.f);
  nn::fill(q, bias, nn::Shape(1, 8), 2.f);
  nn::add_bias(q, x.get(), layout, bias);
  return x.get()[0] == 3.f ? 0 : 1;
}
