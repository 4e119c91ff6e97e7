// An atomic update reads through an accessor alias whose mode is write.
// oracle: runs-silently
// SYCL 2020, "Accessors".
#include <sycl/sycl.hpp>

template <class T> using Out = sycl::accessor<T, 1, sycl::access_mode::write>;
using Counter = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;

int main() {
  sycl::queue q;
  int hits = 5;
  sycl::buffer<int> b{&hits, 1};
  q.submit([&](sycl::handler &h) {
    Out<int> a{b, h};
    h.parallel_for(64, [=](auto) {
      Counter(a[0]).fetch_add(1);  // expect: accessor-mode-misuse
    });
  }).wait();
  return 0;
}
