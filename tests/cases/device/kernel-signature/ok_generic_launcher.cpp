// Wrappers call their callables with arguments of their own, and use what they return.
// oracle: ok
#include <sycl/sycl.hpp>

template <int Dims>
struct Launch {
  sycl::range<Dims> global, local;
  sycl::nd_range<Dims> shape() const { return {global, local}; }
};

template <int Dims, class F>
void tabulate(sycl::queue& q, Launch<Dims> launch, float* out, F f) {
  q.parallel_for(launch.shape(), [=](sycl::nd_item<Dims> it) {
    F own = f;
    out[it.get_global_linear_id()] = own(it.get_global_id());
  }).wait();
}

template <class F>
float transform_sum(sycl::queue& q, std::size_t n, F f) {
  float total = 0;
  {
    sycl::buffer<float> result(&total, 1);
    q.submit([&](sycl::handler& h) {
      h.parallel_for(sycl::range<1>(n), sycl::reduction(result, h, sycl::plus<>()),
                     [=](auto index, auto& sum) { sum += f(index[0]); });
    });
  }
  return total;
}

struct Halve {
  float* data;
  void apply(std::size_t i) const { data[i] /= 2; }
  void operator()(sycl::item<1> it) const { return apply(it[0]); }
  void operator()(float* other) { data = other; }
};

int main() {
  sycl::queue q;
  float* table = sycl::malloc_device<float>(64, q);
  tabulate(q, Launch<1>{{64}, {16}}, table, [](sycl::id<1>) { return 0.f; });
  tabulate(q, Launch<2>{{8, 8}, {4, 4}}, table, [calls = 0](sycl::id<2> at) mutable { return ++calls + 0.f * at[1]; });
  q.parallel_for(sycl::range<1>(64), Halve{table}).wait();
  const float total = transform_sum(q, 64, [=](std::size_t i) { return table[i]; });
  sycl::free(table, q);
  return total == 32.f ? 0 : 1;
}
