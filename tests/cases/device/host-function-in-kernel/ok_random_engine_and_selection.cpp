// A seeded engine and the non-recursive algorithms work in a kernel.
// oracle: ok
#include <sycl/sycl.hpp>
#include <algorithm>
#include <numeric>
#include <random>
using namespace std;

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.parallel_for(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1> it) {
    minstd_rand rng(it.get_global_id(0) + 1);
    uniform_real_distribution<float> unit{0.f, 1.f};
    float v[3] = {unit(rng), unit(rng), unit(rng)};
    nth_element(v, v + 1, v + 3);
    out[it.get_global_id(0)] = gcd(int(v[1] * 100), 12);
  }).wait();
  sycl::free(out, q);
  return 0;
}
