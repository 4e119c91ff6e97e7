// Standard wrappers of plain values, and defaulted members.
// oracle: ok
#include <sycl/sycl.hpp>
#include <optional>
#include <tuple>
struct Box {
  sycl::range<1> size{4};
  sycl::float4 tint{1.f};
  Box() = default;
  Box(const Box &) = default;
  ~Box() = default;
};

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  std::tuple<int, float> t{1, 2.f};
  std::optional<int> o = 3;
  Box box;
  q.single_task([=] { out[0] = std::get<0>(t) + o.value_or(0) + int(box.size[0]); }).wait();
  sycl::free(out, q);
  return 0;
}
