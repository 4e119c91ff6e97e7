// A lambda's parameter that follows a pack hides the outer name.
// oracle: ok
#include <sycl/sycl.hpp>

struct Owner {
  int *data;
  ~Owner() {}
};

template <class... Inputs>
void add(sycl::queue &q, Owner &result, Inputs *...inputs) {
  auto launch = [&](Inputs *...sources, int *result) {
    int total = (*sources + ...);
    q.single_task([=] { *result = total; }).wait();
  };
  launch(inputs..., result.data);
}

int main() {
  sycl::queue q;
  int one = 1, two = 2;
  Owner result{sycl::malloc_shared<int>(1, q)};
  add(q, result, &one, &two);
  sycl::free(result.data, q);
}
