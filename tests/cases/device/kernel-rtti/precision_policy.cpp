// A tolerance is chosen with typeid inside the combiner of a reduction.
// oracle: compile-error
#include <sycl/sycl.hpp>
#include <iostream>
#include <typeinfo>

template <class T>
struct Tolerance {
  static T value() {
    if (typeid(T) == typeid(float)) return T(1e-5f);  // expect: kernel-rtti
    return T(1e-12f);
  }
};

template <class T>
struct LargerBeyondNoise {
  T operator()(T a, T b) const { return b - a > Tolerance<T>::value() ? b : a; }
};

template <class T>
class Residual {
 public:
  explicit Residual(sycl::queue& q) : q_(q), result_(sycl::malloc_shared<T>(1, q)) {
    std::cout << "residual in " << typeid(T).name() << '\n';
  }
  Residual(const Residual&) = delete;
  ~Residual() { sycl::free(result_, q_); }

  T operator()(const T* values, std::size_t n) {
    *result_ = 0;
    q_.submit([&](sycl::handler& h) {
      auto largest = sycl::reduction(result_, T(0), LargerBeyondNoise<T>{});
      h.parallel_for(sycl::range<1>(n), largest,
                     [=](sycl::id<1> i, auto& acc) { acc.combine(static_cast<T>(sycl::fabs(values[i]))); });
    }).wait();
    return *result_;
  }

 private:
  sycl::queue& q_;
  T* result_;
};

int main() {
  sycl::queue q;
  float* values = sycl::malloc_shared<float>(50, q);
  for (int i = 0; i < 50; ++i) values[i] = -i;
  const float worst = Residual<float>(q)(values, 50);
  sycl::free(values, q);
  return worst == 49 ? 0 : 1;
}
