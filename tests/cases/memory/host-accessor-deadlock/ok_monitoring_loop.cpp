// Host accessors that are temporary, scoped, replaced, or that only read beside a reading kernel.
// oracle: ok
#include <sycl/sycl.hpp>
#include <optional>

struct Simulation {
  sycl::queue q;
  sycl::buffer<float> rates{sycl::range<1>(32)};
  sycl::buffer<float> stock{sycl::range<1>(32)};

  void seed() {
    sycl::host_accessor r(rates, sycl::write_only, sycl::no_init);
    sycl::host_accessor s(stock, sycl::write_only, sycl::no_init);
    for (int i = 0; i < 32; ++i) r[i] = 2.f, s[i] = 1.f;
  }

  sycl::event step() {
    return q.submit([&](sycl::handler& h) {
      auto r = rates.get_access<sycl::access_mode::read>(h);
      auto s = stock.get_access(h);
      h.parallel_for(32, [=](sycl::id<1> i) { s[i] *= r[i]; });
    });
  }
};

int main() {
  Simulation sim;
  sim.seed();
  const sycl::host_accessor rates(sim.rates, sycl::read_only);

  while (sim.stock.get_host_access()[0] < 8.f) sim.step().wait();

  for (int day = 0; day < 2; ++day) {
    sim.step().wait();
    sycl::host_accessor stock(sim.stock);
    stock[0] -= rates[0];
  }

  std::optional<sycl::host_accessor<float>> view;
  view.emplace(sim.stock);
  (*view)[0] += 1.f;
  sycl::event last = sim.step();
  view.reset();
  last.wait();
  return sycl::host_accessor(sim.stock)[0] == 54.f ? 0 : 1;
}
