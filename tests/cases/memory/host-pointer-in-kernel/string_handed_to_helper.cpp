// The characters of a string are handed to a device helper.
// oracle: runs-silently
// SYCL 2020, "Kinds of unified shared memory".
#include <sycl/sycl.hpp>
#include <string>
int first(const char *s) { return *s; }

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  std::string name = "sample";
  const char *text = name.c_str();
  q.single_task([=] {
    out[0] = first(text);  // expect: host-pointer-in-kernel
  }).wait();
  sycl::free(out, q);
  return 0;
}
