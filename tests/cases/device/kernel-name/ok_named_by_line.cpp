// `__LINE__` gives each kernel a name of its own, as a template argument or pasted.
// oracle: ok
#include <sycl/sycl.hpp>

template <int Line> class AtLine;
#define JOIN(a, b) a##b
#define NAME(line) JOIN(Step, line)
#define RUN(q, work) q.single_task<class NAME(__LINE__)>([=] { work; }).wait()

int main() {
  sycl::queue q;
  int *cell = sycl::malloc_shared<int>(1, q);
  q.single_task<AtLine<__LINE__>>([=] { *cell = 1; }).wait();
  q.single_task<AtLine<__LINE__>>([=] { *cell += 1; }).wait();
  RUN(q, *cell += 1);
  RUN(q, *cell *= 2);
  sycl::free(cell, q);
}
