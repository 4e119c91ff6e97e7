// The project's own vector, malloc and operator new use no heap.
// oracle: ok
#include <sycl/sycl.hpp>
#include <string_view>
#include <vector>
#include "etl.hpp"

using etl::vector;

static int sum_of_digits(int number) {
  vector<int> digits;
  for (; number > 0; number /= 10) digits.push_back(number % 10);
  etl::Arena arena;
  etl::Link* total = new (arena) etl::Link{0};
  for (int digit : digits) total->value += digit;
  const int result = total->value;
  arena.free(total);
  constexpr std::string_view unit = "x";
  return result * int(unit.size());
}

int main() {
  std::vector<int> sums(200);
  {
    sycl::buffer out(sums);
    sycl::queue().submit([&](sycl::handler& h) {
      sycl::accessor acc(out, h, sycl::write_only);
      h.parallel_for(out.get_range(), [=](sycl::id<1> i) { acc[i] = sum_of_digits(i[0]); });
    });
  }
  return sums[199] == 19 ? 0 : 1;
}
