// Copying an object whose class has a user-written destructor.
// oracle: compile-error
#include <sycl/sycl.hpp>

struct Job {
  int *p;
  ~Job() { p = nullptr; }
  void run(sycl::queue &q) {
    q.single_task([*this] {  // expect: non-device-copyable-capture
      p[0] = 1;
    }).wait();
  }
};

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  Job{out}.run(q);
  sycl::free(out, q);
  return 0;
}
