// A `continue` on loaded data skips a group reduction in a helper; the guard on the row is uniform.
// SYCL 2020, "Group functions".
// Timing-dependent: the result depends on how the device schedules its work-items.
// oracle: run-fails
#include "block.hpp"

constexpr int kCols = 64;

static void row_kernel(const float* x, float* out, int rows, const block::Context& ctx) {
  const int row = ctx.index();
  if (row >= rows) return;
  const float* line = x + row * kCols;
  float total = block::max(ctx, line[ctx.thread()]);
  for (int base = 0; base < kCols; base += ctx.size()) {
    const float value = line[base + ctx.thread()];
    if (value == 0.f) continue;
    total += block::sum(ctx, value);
  }
  if (ctx.thread() == 0) out[row] = total;
}

int main() {
  sycl::queue q;
  const int rows = 3;
  float* x = sycl::malloc_shared<float>(rows * kCols, q);
  float* out = sycl::malloc_shared<float>(rows, q);
  for (int i = 0; i < rows * kCols; ++i) x[i] = i % 2;
  q.parallel_for(sycl::nd_range<1>(4 * 32, 32), [=](sycl::nd_item<1> it) { row_kernel(x, out, rows, {it}); }).wait();
  const bool good = out[0] == 33.f;
  sycl::free(x, q);
  sycl::free(out, q);
  return good ? 0 : 1;
}
