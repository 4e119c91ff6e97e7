// A partial specialisation of is_device_copyable, defaulted members, and standard wrappers.
// oracle: ok
#include "args.hpp"

int main() {
  sycl::queue q;
  fem::Mesh mesh{std::vector<int>(16), {}};
  const std::size_t n = mesh.cells.size();
  float* storage = sycl::malloc_shared<float>(2 * n, q);
  fem::Strided<float> out(storage, 2);
  const auto& rule = mesh.rule;
  const std::tuple<int, sycl::float2> affine{2, {1.f, 0.f}};
  q.parallel_for(n, [=](std::size_t cell) {
    decltype(mesh.cells)::value_type count = 0;
    float sum = 0;
    for (const auto& point : rule.points) sum += point.second, ++count;
    out[cell] = std::get<0>(affine) * sum * rule.cutoff.value_or(1.f) + count;
  }).wait();
  const bool good = out[3] == 6.f;
  sycl::free(storage, q);
  return good ? 0 : 1;
}
