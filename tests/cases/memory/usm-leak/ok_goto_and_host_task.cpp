// Blocks freed at a label and by a dependent host task.
// oracle: ok
#include <sycl/sycl.hpp>

int run(sycl::queue &q, int n) {
  int status = 1;
  int *p = sycl::malloc_shared<int>(64, q);
  if (n < 0) goto done;
  p[0] = status = 0;
done:
  sycl::free(p, q);
  return status;
}
void later(sycl::queue &q) {
  int *d = sycl::malloc_device<int>(64, q);
  auto e = q.fill(d, 0, 64);
  q.submit([&](sycl::handler &h) { h.depends_on(e); h.host_task([d, c = q.get_context()] { sycl::free(d, c); }); });
}

int main() {
  sycl::queue q;
  run(q, 1);
  later(q);
  q.wait();
  return 0;
}
