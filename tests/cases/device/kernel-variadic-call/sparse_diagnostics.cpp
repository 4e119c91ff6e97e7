// A logging macro expands to a C-variadic member function.
// oracle: compile-error
#include <sycl/sycl.hpp>
#include <vector>

namespace diag {
struct NullLog {
  static void write(int, const char*, ...) {}
  template <class... Args>
  static void count(Args&&...) {}
};
}  // namespace diag

#define LOG_DEBUG(...) ::diag::NullLog::write(0, __VA_ARGS__)
#define LOG_COUNT(...) ::diag::NullLog::count(__VA_ARGS__)

struct Csr {
  std::vector<int> offsets{0, 1, 1, 2};
  std::vector<int> columns{0, 2};
  std::vector<float> values{2.f, 3.f};
  std::size_t rows() const { return offsets.size() - 1; }
};

std::vector<float> row_sums(sycl::queue& q, Csr& m) {
  LOG_DEBUG("%zu rows", m.rows());
  std::vector<float> sums(m.rows());
  {
    sycl::buffer offsets(m.offsets);
    sycl::buffer values(m.values);
    sycl::buffer result(sums);
    q.submit([&](sycl::handler& h) {
      sycl::accessor off(offsets, h, sycl::read_only);
      sycl::accessor val(values, h, sycl::read_only);
      sycl::accessor out(result, h, sycl::write_only);
      h.parallel_for(m.rows(), [=](std::size_t row) {
        LOG_COUNT("rows", row);
        if (off[row] == off[row + 1]) LOG_DEBUG("row %zu is empty", row);  // expect: kernel-variadic-call
        float sum = 0;
        for (int k = off[row]; k < off[row + 1]; ++k) sum += val[k];
        out[row] = sum;
      });
    });
  }
  return sums;
}

int main() {
  sycl::queue q;
  Csr m;
  return row_sums(q, m)[2] == 3.f ? 0 : 1;
}
