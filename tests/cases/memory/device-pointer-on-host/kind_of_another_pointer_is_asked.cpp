// Asking about one pointer says nothing of another.
// oracle: runs-silently
#include <sycl/sycl.hpp>
int main() {
  sycl::queue q;
  int result = 0, *target = &result;
  if (sycl::get_pointer_type(&result, q.get_context()) == sycl::usm::alloc::unknown)
    target = sycl::malloc_device<int>(1, q);
  q.single_task([=] { *target = 1; }).wait();
  result = *target;  // expect: device-pointer-on-host
  sycl::free(target, q);
  return result == 1 ? 0 : 1;
}
