// A logging macro calls a member declared with an ellipsis.
// oracle: compile-error
#include <sycl/sycl.hpp>

struct Log { static void note(const char *, ...) {} };
#define NOTE(...) Log::note(__VA_ARGS__)

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.single_task([=] {
    NOTE("value %d", out[0]);  // expect: kernel-variadic-call
  }).wait();
  sycl::free(out, q);
  return 0;
}
