// Whichever of three returns is taken, the block ends up in a member.
// oracle: ok
#include <sycl/sycl.hpp>

class Storage {
  float *data = nullptr;

  float *allocate(sycl::queue &q, int kind) {
    if (kind == 0)
      return sycl::malloc_shared<float>(64, q);
    if (kind == 1)
      return sycl::malloc_device<float>(64, q);
    return sycl::malloc_host<float>(64, q);
  }

public:
  void init(sycl::queue &q, int kind) { data = allocate(q, kind); }
  void release(sycl::queue &q) { sycl::free(data, q); }
};

int main(int argc, char **) {
  sycl::queue q;
  Storage storage;
  storage.init(q, argc);
  storage.release(q);
}
