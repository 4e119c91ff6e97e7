// A class with no base and no conversion is no `sycl::queue`.
// oracle: ok
#include <sycl/sycl.hpp>

struct Stream {
  sycl::queue queue;
  template <class Group>
  sycl::event submit(Group group) { return queue.submit(group); }
};

template <class T>
struct Owner {
  T *data;
  ~Owner() {}
};

template <class T, class = std::enable_if_t<std::is_trivial_v<T>>>
void store(Stream &, sycl::buffer<T> &, Owner<T> &) {}

template <class T, class Value>
void store(sycl::queue &q, sycl::buffer<T> &target, Value value) {
  q.submit([&](sycl::handler &h) {
    sycl::accessor out{target, h, sycl::write_only};
    h.single_task([=] { out[0] = value; });
  });
}

int main() {
  Stream stream;
  auto target = std::make_optional(sycl::buffer<int>(1));
  Owner<int> owner{nullptr};
  store(stream, target.value(), owner);
}
