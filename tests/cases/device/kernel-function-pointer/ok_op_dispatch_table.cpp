// Host code picks a launcher through a pointer; device code gets its functions as template arguments.
// oracle: ok
#include <sycl/sycl.hpp>
#include <functional>
#include <map>
#include <string>

static inline float op_add(float a, float b) { return a + b; }
static inline float op_mul(float a, float b) { return a * b; }

using binary_op_t = float (*)(float, float);
using launcher_t = void (*)(const float*, float*, int, sycl::queue*);

template <binary_op_t op>
static void k_binary(const float* x, float* y, int n, const sycl::nd_item<3>& item) {
  const int i = item.get_local_range(2) * item.get_group(2) + item.get_local_id(2);
  if (i >= n) return;
  y[i] = op(x[i], y[i]);
}

template <float (*op)(float, float)>
static void launch_binary(const float* x, float* y, int n, sycl::queue* stream) {
  constexpr int block = 32;
  const int blocks = (n + block - 1) / block;
  stream->parallel_for(
      sycl::nd_range<3>(sycl::range<3>(1, 1, blocks) * sycl::range<3>(1, 1, block), sycl::range<3>(1, 1, block)),
      [=](sycl::nd_item<3> item) { k_binary<op>(x, y, n, item); });
}

int main() {
  sycl::queue q{sycl::property::queue::in_order()};
  const std::map<std::string, launcher_t> table{{"add", launch_binary<op_add>}, {"mul", launch_binary<op_mul>}};
  const int n = 100;
  float* x = sycl::malloc_shared<float>(n, q);
  float* y = sycl::malloc_shared<float>(n, q);
  q.fill(x, 3.f, n);
  q.fill(y, 1.f, n);
  std::function<void(const std::string&)> run = [&](const std::string& name) { table.at(name)(x, y, n, &q); };
  run("add");
  run("mul");
  q.wait();
  binary_op_t reference = op_mul;
  const bool good = y[n - 1] == reference(3.f, 4.f);
  sycl::free(x, q);
  sycl::free(y, q);
  return good ? 0 : 1;
}
