// The harness times events of a queue whose property list has only `in_order`.
// SYCL 2020, "Event class".
// oracle: run-fails
#include <sycl/sycl.hpp>
#include <cstdio>

namespace bench {
template <class Stamp>
double milliseconds(const sycl::event& e) {
  return e.get_profiling_info<Stamp>() * 1e-6;  // expect: profiling-not-enabled
}

class Harness {
 public:
  Harness() : q_(sycl::default_selector_v, sycl::property_list{sycl::property::queue::in_order{}}) {}
  sycl::queue& queue() { return q_; }

  template <class Submit>
  double time(int repeats, Submit submit) {
    using namespace sycl::info::event_profiling;
    double total = 0;
    for (int r = 0; r < repeats; ++r) {
      sycl::event e = submit(q_);
      e.wait();
      total += milliseconds<command_end>(e) - milliseconds<command_start>(e);
    }
    return total / repeats;
  }

 private:
  sycl::queue q_;
};
}  // namespace bench

int main() {
  bench::Harness harness;
  const std::size_t n = 1 << 16;
  float* a = sycl::malloc_device<float>(n, harness.queue());
  const double ms = harness.time(3, [=](sycl::queue& q) { return q.fill(a, 1.f, n); });
  std::printf("%.3f ms\n", ms);
  harness.queue().wait();
  sycl::free(a, harness.queue());
}
