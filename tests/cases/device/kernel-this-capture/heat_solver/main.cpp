// One inherited member was not copied to a local before the launch.
// oracle: compile-error
#include "solver.hpp"

int main() {
  HeatSolver solver(128);
  for (int t = 0; t < 10; ++t) solver.step();
  solver.cool();
}
