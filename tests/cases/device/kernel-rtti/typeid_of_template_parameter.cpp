// Comparing two types by typeid in a function template.
// oracle: compile-error
#include <sycl/sycl.hpp>
#include <typeinfo>
template <class T> int width() {
  return typeid(T) == typeid(float) ? 4 : 8;  // expect: kernel-rtti
}

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.single_task([=] { out[0] = width<float>(); }).wait();
  sycl::free(out, q);
  return 0;
}
