// A switch, `if constexpr` and a dependency loop: each path records one command.
// oracle: ok
#include <sycl/sycl.hpp>
#include <array>
#include <cstring>
#include <vector>

enum class Op { Clear, Copy, Increment };

struct Command {
  Op op;
  int* target;
  const int* source;
};

template <bool Grouped>
void record_increment(sycl::handler& h, int* p, std::size_t n) {
  if constexpr (Grouped) {
    sycl::local_accessor<int> own(8, h);
    h.parallel_for(sycl::nd_range<1>(n, 8), [=](sycl::nd_item<1> it) {
      own[it.get_local_id(0)] = 1;
      p[it.get_global_id(0)] += own[it.get_local_id(0)];
    });
  } else {
    h.parallel_for(n, [=](std::size_t i) { p[i] += 1; });
  }
}

sycl::event submit(sycl::queue& q, const Command& c, std::size_t n, const std::vector<sycl::event>& before) {
  return q.submit([&](sycl::handler& h) {
    for (const sycl::event& e : before) h.depends_on(e);
    std::array<char, 8> label;
    label.fill(0);
    std::memcpy(label.data(), "op", 2);
    switch (c.op) {
      case Op::Clear:
        h.memset(c.target, 0, n * sizeof(int));
        break;
      case Op::Copy:
        h.copy(c.source, c.target, n);
        return;
      default:
        n % 8 == 0 ? record_increment<true>(h, c.target, n) : record_increment<false>(h, c.target, n);
    }
  });
}

int main() {
  sycl::queue q;
  int* a = sycl::malloc_device<int>(32, q);
  int* b = sycl::malloc_shared<int>(32, q);
  std::vector<sycl::event> history;
  for (Command c : {Command{Op::Clear, a, nullptr}, Command{Op::Increment, a, nullptr}, Command{Op::Copy, b, a}})
    history.push_back(submit(q, c, 32, history));
  sycl::event::wait(history);
  const bool good = b[31] == 1;
  sycl::free(a, q);
  sycl::free(b, q);
  return good ? 0 : 1;
}
