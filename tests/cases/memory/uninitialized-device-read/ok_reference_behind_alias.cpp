// A result type that is a reference behind an alias or `enable_if` reads nothing.
// oracle: ok
#include <sycl/sycl.hpp>
#include <type_traits>

template <class T> struct View {
  using reference = T &;
  T *cells;
  reference at(int i) const { return cells[i]; }
  template <bool Checked = false> typename std::enable_if<!Checked, T &>::type cell(int i) const { return at(i); }
};

int main() {
  sycl::queue q;
  View<int> view{sycl::malloc_shared<int>(8, q)};
  q.parallel_for(8, [=](sycl::id<1> i) { view.cell(i) = 3; }).wait();
  int last = view.cells[7];
  sycl::free(view.cells, q);
  return last == 3 ? 0 : 1;
}
