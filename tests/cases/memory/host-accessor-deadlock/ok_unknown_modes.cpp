// Both modes are a template's parameter, and they turn out to be `read`.
// oracle: ok
#include <sycl/sycl.hpp>

template <sycl::access_mode Mode> int copy_first(sycl::queue &q) {
  int first = 0;
  sycl::buffer<int> in(&first, 1), out(1);
  sycl::host_accessor<int, 1, Mode> on_host(in);
  q.submit([&](sycl::handler &h) {
    auto from = in.template get_access<Mode>(h);
    sycl::accessor to(out, h, sycl::write_only);
    h.single_task([=] { to[0] = from[0]; });
  });
  q.wait();
  return on_host[0];
}

int main() {
  sycl::queue q;
  return copy_first<sycl::access_mode::read>(q);
}
