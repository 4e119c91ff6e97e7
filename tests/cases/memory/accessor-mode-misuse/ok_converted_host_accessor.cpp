// An accessor that is made from a host accessor is for the host too.
// oracle: ok
#include <algorithm>
#include <sycl/sycl.hpp>

int main() {
  int data[4] = {};
  sycl::buffer<int> cells{data, 4};
  sycl::accessor view = cells.get_host_access();
  return std::all_of(view.cbegin(), view.cend(), [](int cell) { return cell == 0; }) ? 0 : 1;
}
