// The device instance of an array template is read by a getter, and written to a file.
// SYCL 2020, "Kinds of unified shared memory".
// oracle: runs-silently
#include "array.hpp"
#include "io.hpp"

int main() {
  sycl::queue q;
  DeviceArray<float> state(q, 256);
  PinnedArray<float> status(q, 1);
  q.parallel_for(state.size(), [s = state.data()](std::size_t i) { s[i] = i; }).wait();
  q.copy(state.data() + 1, status.data(), 1).wait();
  if (status.front() != 1.f) return 1;
  if (state.back() != 255.f) return 1;
  return write_checkpoint(state.data(), state.size() * sizeof(float)) ? 0 : 1;
}
