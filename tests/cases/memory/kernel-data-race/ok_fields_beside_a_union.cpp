// The fields of a structure that holds a union do not overlap.
// oracle: ok
#include <sycl/sycl.hpp>

struct State {
  union {
    int whole;
    float real;
  } scratch;
  int limit;
  int winner;
};

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(256, q);
  q.submit([&](sycl::handler &h) {
     sycl::local_accessor<State> state(1, h);
     h.parallel_for(sycl::nd_range<1>(256, 256), [=](sycl::nd_item<1> item) {
       int id = item.get_local_id(0);
       if (id == 0) state[0].limit = 7;
       sycl::group_barrier(item.get_group());
       out[id] = state[0].limit;
       if (id == 1) state[0].winner = id;
     });
   }).wait();
  sycl::free(out, q);
}
