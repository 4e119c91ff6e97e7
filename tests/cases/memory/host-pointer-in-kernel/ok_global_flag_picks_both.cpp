// One global flag picks the memory and the side that uses it.
// oracle: ok
#include <sycl/sycl.hpp>
#include <cstdio>

static struct { bool is_on_host; } state;

float *allocate(sycl::queue &q) { return state.is_on_host ? new float[8] : sycl::malloc_device<float>(8, q); }

void set(sycl::queue &q, float *p) {
  if (state.is_on_host)
    p[0] = 1;
  else
    q.single_task([=] { p[0] = 1; }).wait();
}

int main() {
  sycl::queue q;
  float *p = allocate(q);
  std::puts("allocated");
  set(q, p);
  if (state.is_on_host)
    delete[] p;
  else
    sycl::free(p, q);
}
