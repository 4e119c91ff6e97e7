// A member template is specialised outside its class, and a lambda comes from an `if constexpr`.
// oracle: ok
#include <sycl/sycl.hpp>
#include <type_traits>

struct Shapes {
  template <int Rank> struct Unit;
};
template <> struct Shapes::Unit<1> {
  static sycl::range<1> get() { return sycl::range<1>(1); }
};
template <> struct Shapes::Unit<2> {
  static sycl::range<2> get() { return sycl::range<2>(1, 1); }
};

template <class Range> auto body(int *cell) {
  if constexpr (std::is_same_v<Range, sycl::range<1>>) {
    return [=](sycl::id<1>) { *cell = 1; };
  } else {
    return [=](sycl::nd_item<1>) { *cell = 2; };
  }
}

int main() {
  sycl::queue q;
  int *cell = sycl::malloc_shared<int>(1, q);
  q.parallel_for(Shapes::Unit<2>::get(), [=](sycl::item<2>) { *cell = 0; }).wait();
  q.parallel_for(sycl::nd_range<1>(1, 1), body<sycl::nd_range<1>>(cell)).wait();
  sycl::free(cell, q);
}
