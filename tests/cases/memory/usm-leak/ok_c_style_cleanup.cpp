// Blocks leave by an out-parameter, a goto label, a scope guard and a static cache.
// oracle: ok
#include <sycl/sycl.hpp>
#include <cstdlib>

#define TRY(call) do { if ((status = (call)) != 0) goto done; } while (0)

template <class F>
struct Defer {
  F action;
  ~Defer() { action(); }
};
template <class F> Defer(F) -> Defer<F>;

static int device_alloc(void** out, std::size_t bytes, sycl::queue& q) {
  *out = sycl::malloc_device(bytes, q);
  return *out ? 0 : -1;
}

static const int* squares(sycl::queue& q) {
  static int* table = nullptr;
  if (!table) {
    int* fresh = sycl::malloc_device<int>(16, q);
    if (!fresh) std::exit(2);
    q.parallel_for(16, [=](std::size_t i) { fresh[i] = i * i; }).wait();
    table = fresh;
  }
  return table;
}

static int lookup(sycl::queue& q, int n, int* answer) {
  int status = 0;
  int *keys = nullptr, *values = nullptr;
  const int* table = squares(q);
  TRY(device_alloc((void**)&keys, n * sizeof(int), q));
  TRY(device_alloc((void**)&values, n * sizeof(int), q));
  TRY(n > 1000 ? -2 : 0);
  q.fill(keys, 5, n).wait();
  q.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) { values[i] = table[keys[i]]; }).wait();
  q.memcpy(answer, values, sizeof(int)).wait();
done:
  if (values) sycl::free(values, q);
  if (keys) sycl::free(keys, q);
  return status;
}

static bool self_test(sycl::queue& q) {
  int* answer = sycl::malloc_host<int>(1, q);
  Defer guard{[&] { sycl::free(answer, q); }};
  if (lookup(q, 100, answer) != 0) return false;
  return *answer == 25;
}

int main() {
  sycl::queue q;
  return self_test(q) ? 0 : 1;
}
