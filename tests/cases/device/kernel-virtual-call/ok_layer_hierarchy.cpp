// Virtual members launch the kernels, and the kernels dispatch statically.
// oracle: ok
#include <sycl/sycl.hpp>
#include <memory>
#include <stdexcept>
#include <typeinfo>
#include <vector>

struct Layer {
  virtual ~Layer() = default;
  virtual void apply(sycl::queue& q, float* data, std::size_t n) const = 0;
  virtual float scale() const { return 1.f; }
};

template <class Derived>
struct Pointwise {
  float apply(float x) const { return static_cast<const Derived*>(this)->scale() * x; }
};
struct Double : Pointwise<Double> {
  float scale() const { return 2.f; }
};
struct Negate : Pointwise<Negate> {
  float scale() const { return -1.f; }
};

template <class Op>
class Activation final : public Layer {
 public:
  void apply(sycl::queue& q, float* data, std::size_t n) const override {
    if (n == 0) throw std::invalid_argument(typeid(Op).name());
    q.parallel_for(n, [data, op = op_, gain = scale()](sycl::id<1> i) noexcept {
      data[i] = gain * op.apply(data[i]);
    }).wait_and_throw();
  }

 private:
  Op op_;
};

int main() {
  sycl::queue q;
  std::vector<std::unique_ptr<Layer>> model;
  model.push_back(std::make_unique<Activation<Double>>());
  model.push_back(std::make_unique<Activation<Negate>>());
  float* data = sycl::malloc_shared<float>(32, q);
  q.fill(data, 3.f, 32).wait();
  for (const auto& layer : model) layer->apply(q, data, 32);
  const bool good = data[7] == -6.f && dynamic_cast<Activation<Double>*>(model[0].get());
  sycl::free(data, q);
  return good ? 0 : 1;
}
