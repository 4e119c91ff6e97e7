// A pack of wrappers does not copy what it wraps.
// oracle: ok
#include <functional>
#include <sycl/sycl.hpp>

struct Owner {
  sycl::queue queue;
  int *data;
  ~Owner() { sycl::free(data, queue); }
};

template <class... Parts>
int count(std::reference_wrapper<Parts>... parts) { return sizeof...(parts); }

int main() {
  sycl::queue q;
  Owner owner{q, sycl::malloc_shared<int>(1, q)};
  return count<Owner>(owner) - 1;
}
