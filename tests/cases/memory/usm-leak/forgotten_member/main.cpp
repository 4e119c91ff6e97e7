// The destructor frees two members of three, and one of them is four times too large.
// oracle: sanitizer
#include "cg.hpp"

int main() {
  sycl::queue q;
  for (std::size_t n : {64, 128}) {
    Relaxation solver(q, n);
    solver.iterate();
    if (solver.iterate() != 0.75f) return 1;
  }
}
