// Names from 2020-era DPC++, reached through an alias, `auto` and a member.
// oracle: compile-error
#include <sycl/sycl.hpp>
#include <iostream>

namespace s = sycl;

struct Deck {
  int top = 0;
  int shuffle(int seed, int) { return top = seed; }
};

template <class T>
T warp_sum(s::nd_item<1> it, T x) {
  auto sg = it.get_sub_group();
  for (unsigned d = sg.get_local_range()[0] / 2; d > 0; d /= 2)
    x += sg.shuffle_xor(x, d);  // expect: removed-api
  return x;
}

class Runtime {
 public:
  s::queue& queue() { return queue_; }
  void fence() { queue_.submit_barrier(); }  // expect: removed-api
  bool emulated() const { return queue_.get_device().is_host(); }  // expect: removed-api

 private:
  s::queue queue_;
};

int main() {
  Runtime runtime;
  int* sums = s::malloc_shared<int>(64, runtime.queue());
  try {
    runtime.queue().parallel_for(s::nd_range<1>(64, 32), [=](s::nd_item<1> it) {
      Deck deck;
      sums[it.get_global_id(0)] = warp_sum(it, deck.shuffle(1, 0));
    });
    runtime.fence();
  } catch (const s::nd_range_error& e) {  // expect: removed-api
    std::cerr << "bad launch\n";
  } catch (const std::runtime_error& e) {
    std::cerr << e.what() << '\n';
  }
  runtime.queue().wait();
  s::free(sums, runtime.queue());
  return runtime.emulated();
}
