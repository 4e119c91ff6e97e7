// Library calls that allocate, with no memory finding on their uses.
// oracle: compile-error
#include <sycl/sycl.hpp>
#include <memory>
#include <string>
using namespace std;

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.single_task([=] {
    auto cell = make_unique<int>(3);  // expect: kernel-allocation
    string label{"a label too long to be stored in place"};  // expect: kernel-allocation
    out[0] = *cell + int(label.size());
  }).wait();
  sycl::free(out, q);
  return 0;
}
