// Members reach kernels by `*this`, by structured copies, and through a reference that `[=]` copies.
// oracle: ok
#include <sycl/sycl.hpp>
#include <string>

struct Coefficients {
  float a, b;
};

struct AxpyView {
  float* y;
  std::size_t n;
  Coefficients c;

  float combine(float v) const { return c.a * v + c.b; }
  sycl::event run(sycl::queue& q) const {
    return q.parallel_for(n, [*this](sycl::id<1> i) { y[i] = combine(y[i]); });
  }
};

class Model {
 public:
  enum Stage { kWarmUp = 1, kSteady };
  explicit Model(std::size_t n) : name_("model"), view_{sycl::malloc_shared<float>(n, q_), n, {2.f, 1.f}} {}
  Model(const Model&) = delete;
  ~Model() { sycl::free(view_.y, q_); }

  void reset() {
    const AxpyView& view = view_;
    q_.submit([&, this](sycl::handler& h) {
      h.parallel_for(this->view_.n, [=](sycl::id<1> i) { view.y[i] = unit() * kWarmUp; });
    }).wait();
  }

  float advance() {
    sycl::event done = view_.run(q_);
    q_.submit([&](sycl::handler& h) {
      h.depends_on(done);
      h.host_task([this] { name_ += "+"; });
    }).wait();
    return view_.y[0];
  }

 private:
  static float unit() { return 1.f; }
  sycl::queue q_;
  std::string name_;
  AxpyView view_;
};

int main() {
  Model model(32);
  model.reset();
  return model.advance() == 3.f ? 0 : 1;
}
