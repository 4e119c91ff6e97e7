// A scan writes a slot that a neighbour is still reading, and all groups add with a group-wide atomic.
// SYCL 2020, "SYCL memory consistency model"; "Memory scope".
// oracle: run-fails
#include "scan.hpp"

int main() {
  sycl::queue q{sycl::property::queue::in_order{}};
  const int n = 4 * kThreads;
  int* data = sycl::malloc_device<int>(n, q);
  int* total = sycl::malloc_shared<int>(1, q);
  q.fill(data, 1, n);
  q.fill(total, 0, 1);
  q.submit([&](sycl::handler& cgh) {
    sycl::local_accessor<int, 1> shared_acc(sycl::range<1>(kThreads), cgh);
    cgh.parallel_for(sycl::nd_range<3>({1, 1, n}, {1, 1, kThreads}), [=](sycl::nd_item<3> item) {
      scan_kernel(data, total, shared_acc.get_multi_ptr<sycl::access::decorated::no>().get(), item);
    });
  }).wait();
  const bool good = *total == n;
  sycl::free(data, q);
  sycl::free(total, q);
  return good ? 0 : 1;
}
