// The right-hand side is kept as a pointer in a field, and the limiter as a function reference.
// oracle: compile-error
#include <sycl/sycl.hpp>

namespace ode {
typedef float (*Derivative)(float t, float y);

inline float decay(float, float y) { return -y; }
inline float non_negative(float y) { return y < 0 ? 0 : y; }

struct Problem {
  Derivative rhs;
  float dt;
  int steps;
};

template <Derivative Rhs>
float euler(float t, float y, float dt) { return y + dt * Rhs(t, y); }

inline float midpoint(const Problem& p, float t, float y) {
  const float half = euler<decay>(t, y, p.dt / 2);
  return y + p.dt * p.rhs(t + p.dt / 2, half);  // expect: kernel-function-pointer
}

inline float limited(float (&limit)(float), float y) {
  return limit(y);  // expect: kernel-function-pointer
}

class Ensemble {
 public:
  Ensemble(sycl::queue q, int size) : q_(q), size_(size), y_(sycl::malloc_shared<float>(size, q)) {
    q_.fill(y_, 1.f, size_).wait();
  }
  ~Ensemble() { sycl::free(y_, q_); }

  float advance(Problem problem) {
    q_.parallel_for(sycl::range<1>(size_), [problem, y = y_](sycl::id<1> i) {
      for (int s = 0; s < problem.steps; ++s) y[i] = limited(non_negative, midpoint(problem, s * problem.dt, y[i]));
    }).wait();
    return y_[0];
  }

 private:
  sycl::queue q_;
  int size_;
  float* y_;
};
}  // namespace ode

int main() {
  ode::Ensemble ensemble(sycl::queue{}, 64);
  return ensemble.advance({ode::decay, 0.01f, 100}) < 0.5f ? 0 : 1;
}
