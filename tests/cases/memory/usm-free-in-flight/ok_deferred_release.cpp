// Scratch is freed by a host task that follows its last use, or by a deleter that waits.
// oracle: ok
#include <sycl/sycl.hpp>
#include <memory>
#include <vector>

namespace tensor {
struct WaitingDeleter {
  sycl::queue q;
  void operator()(void* p) {
    q.wait();
    sycl::free(p, q);
  }
};

template <class T>
using Owned = std::unique_ptr<T, WaitingDeleter>;

inline sycl::event free_after(sycl::queue& q, void* p, const std::vector<sycl::event>& uses) {
  return q.submit([&](sycl::handler& h) {
    h.depends_on(uses);
    h.host_task([p, context = q.get_context()] { sycl::free(p, context); });
  });
}

sycl::event reverse(sycl::queue& q, float* x, std::size_t n, sycl::event ready) {
  float* scratch = sycl::malloc_device<float>(n, q);
  sycl::event saved = q.copy(x, scratch, n, ready);
  sycl::event done = q.parallel_for(sycl::range<1>(n), saved, [=](sycl::id<1> i) { x[i] = scratch[n - 1 - i]; });
  free_after(q, scratch, {done});
  return done;
}

void add_one(sycl::queue& q, float* x, std::size_t n, sycl::event ready) {
  Owned<float> ones(sycl::malloc_device<float>(n, q), WaitingDeleter{q});
  sycl::event filled = q.fill(ones.get(), 1.f, n);
  q.parallel_for(sycl::range<1>(n), {ready, filled}, [x, y = ones.get()](sycl::id<1> i) { x[i] += y[i]; });
}
}  // namespace tensor

int main() {
  sycl::queue q;
  const std::size_t n = 500;
  tensor::Owned<float> x(sycl::malloc_shared<float>(n, q), {q});
  sycl::event ramp = q.parallel_for(n, [p = x.get()](std::size_t i) { p[i] = i; });
  tensor::add_one(q, x.get(), n, tensor::reverse(q, x.get(), n, ramp));
  return x.get()[0] == 500.f ? 0 : 1;
}
