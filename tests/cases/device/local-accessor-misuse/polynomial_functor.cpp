// A functor holds local memory, and one of its two launches has no work-groups.
// oracle: run-fails
#include <sycl/sycl.hpp>

template <class T>
using Scratch = sycl::local_accessor<T, 1>;

template <class T> class Body;
template <class T> class Tail;

template <class T>
class Horner {
 public:
  Horner(T* x, std::size_t slots, sycl::handler& h) : x_(x), partial_(sycl::range<1>(slots), h) {}
  void operator()(sycl::nd_item<1> it) const { run(it.get_global_id(0), it.get_local_id(0)); }
  void operator()(sycl::item<1> it) const { run(it[0], it[0]); }

 private:
  void run(std::size_t i, std::size_t slot) const {
    partial_[slot] = 1;
    for (int k = 0; k < 3; ++k) partial_[slot] = partial_[slot] * x_[i] + 1;
    x_[i] = partial_[slot];
  }
  T* x_;
  Scratch<T> partial_;
};

template <class T>
void evaluate(sycl::queue& q, T* x, std::size_t n) {
  const std::size_t whole = n / 32 * 32;
  q.submit([&](sycl::handler& h) { h.parallel_for<Body<T>>(sycl::nd_range<1>(whole, 32), Horner<T>(x, 32, h)); }).wait();
  q.submit([&](sycl::handler& h) {
    const sycl::range<1> tail(n - whole);
    Horner<T> kernel(x + whole, 32, h);
    h.parallel_for<Tail<T>>(tail, kernel);  // expect: local-accessor-misuse
  }).wait();
}

int main() {
  sycl::queue q;
  float* x = sycl::malloc_shared<float>(70, q);
  q.fill(x, 1.f, 70).wait();
  evaluate(q, x, 70);
  const bool good = x[69] == 4.f;
  sycl::free(x, q);
  return good ? 0 : 1;
}
