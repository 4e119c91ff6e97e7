// Names pasted by a macro, passed as template arguments, or repeated in other namespaces and branches.
// oracle: ok
#include <sycl/sycl.hpp>

#define DEFINE_UNARY(name, expression)                                             \
  inline void name(sycl::queue& q, float* v, std::size_t n) {                      \
    q.parallel_for<class name##_kernel>(sycl::range<1>(n), [=](sycl::id<1> i) {    \
      const float x = v[i];                                                        \
      v[i] = expression;                                                           \
    });                                                                            \
  }

DEFINE_UNARY(square, x * x)
DEFINE_UNARY(negate, -x)

template <class Name, class F>
void launch(sycl::queue& q, std::size_t n, F f) {
  q.parallel_for<Name>(sycl::range<1>(n), [=](sycl::id<1> i) { f(i[0]); });
}

enum class Pass : int { Forward, Backward };
template <Pass P> class Sweep;

template <Pass P>
void sweep(sycl::queue& q, float* v, std::size_t n) {
  launch<Sweep<P>>(q, n, [=](std::size_t i) { v[i] += P == Pass::Forward ? 3 : -1; });
}

namespace coarse {
void init(sycl::queue& q, float* v, std::size_t n) { launch<class Init>(q, n, [=](std::size_t i) { v[i] = 1; }); }
}  // namespace coarse

namespace fine {
void init(sycl::queue& q, float* v, std::size_t n) {
#ifdef FINE_SERIAL
  q.single_task<class Init>([=] { for (std::size_t i = 0; i < n; ++i) v[i] *= 2; });
#else
  q.parallel_for<class Init>(sycl::range<1>(n), [=](sycl::id<1> i) { v[i] *= 2; });
#endif
}
}  // namespace fine

int main() {
  sycl::queue q{sycl::property::queue::in_order{}};
  float* v = sycl::malloc_shared<float>(16, q);
  coarse::init(q, v, 16);
  fine::init(q, v, 16);
  square(q, v, 16);
  square(q, v, 16);
  negate(q, v, 16);
  sweep<Pass::Forward>(q, v, 16);
  sweep<Pass::Backward>(q, v, 16);
  q.wait();
  const bool good = v[0] == -14;
  sycl::free(v, q);
  return good ? 0 : 1;
}
