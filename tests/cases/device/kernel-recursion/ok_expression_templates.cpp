// Same-named calls that reach other functions: nested expression types, twins and overloads.
// oracle: ok
#include <sycl/sycl.hpp>

namespace expr {
struct Leaf {
  float* data;
  const float& at(std::size_t i) const { return data[i]; }
  float& at(std::size_t i) { return const_cast<float&>(static_cast<const Leaf&>(*this).at(i)); }
  float eval(std::size_t i) const { return at(i); }
};

template <class L, class R>
struct Sum {
  L left;
  R right;
  float eval(std::size_t i) const { return left.eval(i) + right.eval(i); }
};

template <class L, class R>
Sum<L, R> add(L left, R right) { return {left, right}; }

inline float abs(float x) { return sycl::fabs(x); }
inline float abs(sycl::float2 v) { return abs(v.x()) + abs(v.y()); }
inline float sqrt(float x) { return sycl::sqrt(x); }

template <unsigned N>
float power(float x) {
  if constexpr (N == 0) return 1;
  else return x * power<N - 1>(x);
}

inline float largest(float x) { return x; }
template <class... Rest>
float largest(float x, Rest... rest) { return sycl::fmax(x, largest(rest...)); }

template <class E>
void assign(sycl::queue& q, Leaf target, E e, std::size_t first, std::size_t count) {
  if (count > 32) {
    assign(q, target, e, first, count / 2);
    assign(q, target, e, first + count / 2, count - count / 2);
    return;
  }
  q.parallel_for(count, [=](std::size_t k) {
    Leaf out = target;
    const float v = e.eval(first + k);
    out.at(first + k) = largest(power<2>(v), abs(sycl::float2{v, v}), sqrt(v));
  }).wait();
}
}  // namespace expr

int main() {
  sycl::queue q;
  const std::size_t n = 128;
  expr::Leaf a{sycl::malloc_shared<float>(n, q)}, b{sycl::malloc_shared<float>(n, q)};
  for (std::size_t i = 0; i < n; ++i) a.at(i) = 1;
  expr::assign(q, b, expr::add(expr::add(a, a), a), 0, n);
  const bool good = b.at(100) == 9;
  sycl::free(a.data, q);
  sycl::free(b.data, q);
  return good ? 0 : 1;
}
