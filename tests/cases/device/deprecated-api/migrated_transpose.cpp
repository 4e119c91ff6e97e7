// SYCL 1.2.1 habits in a class that still builds; the project's own get_count is not one.
// oracle: runs-silently
#include <sycl/sycl.hpp>
#include <vector>

using namespace sycl;

struct Timer {
  int get_count() const { return laps; }
  int laps = 0;
};

class Transposer {
 public:
  Transposer() : q_(cpu_selector{}) {}  // expect: deprecated-api

  void run(buffer<float, 2>& matrix) {
    if (matrix.get_count() != 64) return;  // expect: deprecated-api
    q_.submit([&](handler& h) {
      auto m = matrix.get_access<access::mode::read_write>(h);  // expect: deprecated-api
      accessor<float, 2, access_mode::read_write, target::local> tile(range<2>(8, 8), h);  // expect: deprecated-api
      h.parallel_for(nd_range<2>({8, 8}, {8, 8}), [=](nd_item<2> it) {
        const size_t r = it.get_local_id(0), c = it.get_local_id(1);
        tile[r][c] = m[r][c];
        it.barrier(access::fence_space::local_space);  // expect: deprecated-api
        m[r][c] = tile[c][r];
      });
    });
    timer_.laps = timer_.get_count() + 1;
  }

 private:
  queue q_;
  Timer timer_;
};

int main() {
  std::vector<float> values(64);
  for (int i = 0; i < 64; ++i) values[i] = i;
  buffer<float, 2> matrix(values.data(), range<2>(8, 8));
  Transposer().run(matrix);
  auto result = matrix.get_access<access_mode::read>();  // expect: deprecated-api
  return result[0][1] == 8 ? 0 : 1;
}
