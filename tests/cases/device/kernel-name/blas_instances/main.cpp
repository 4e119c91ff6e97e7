// Two instances of a template give one kernel name; those of its neighbour do not.
// oracle: compile-error
#include "blas.hpp"

template <class T>
struct Workspace {
  Workspace(sycl::queue& q, std::size_t n) : q(q), data(sycl::malloc_device<T>(n, q)) { q.fill(data, T(1), n); }
  ~Workspace() {
    q.wait();
    sycl::free(data, q);
  }
  sycl::queue& q;
  T* data;
};

int main() {
  sycl::queue q{sycl::property::queue::in_order{}};
  Workspace<float> x(q, 64), y(q, 64);
  Workspace<int> k(q, 64);
  blas::scal(q, 2.f, x.data, 64);
  blas::scal(q, 2, k.data, 64);
  blas::copy<float, 1>(q, x.data, y.data, 64);
  blas::copy<float, 2>(q, x.data, y.data, 32);
}
