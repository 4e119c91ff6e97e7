// Sizes that look mixed up and are not: complex pairs, rows, quantised blocks and byte counts.
// oracle: ok
#include <sycl/sycl.hpp>
#include <complex>
#include <cstdint>
#include <vector>

#define BYTES(type, count) (sizeof(type) * (count))

struct Block {
  float scale;
  std::uint8_t quants[12];
};

template <class T>
T* allocate_bytes(sycl::queue& q, std::size_t bytes) {
  return sycl::malloc_device<T>(bytes / sizeof(T), q);
}

template <class T>
void clear(sycl::queue& q, T* p, std::size_t count) {
  if constexpr (sizeof(T) == 1) q.memset(p, 0, count);
  else q.fill(p, T{}, count);
}

int main() {
  sycl::queue q{sycl::property::queue::in_order{}};
  const std::size_t rows = 8, cols = 16, n = rows * cols;
  std::vector<std::complex<float>> wave(n, {1.f, 2.f});

  float* interleaved = sycl::malloc_device<float>(2 * n, q);
  q.memcpy(interleaved, wave.data(), wave.size() * sizeof(wave[0]));
  float* row = allocate_bytes<float>(q, BYTES(float, cols));
  q.memcpy(row, interleaved + (rows - 1) * cols, 4 * cols);

  auto* packed = sycl::malloc_device<std::uint8_t>(rows * sizeof(Block), q);
  clear(q, packed, rows * sizeof(Block));
  clear(q, reinterpret_cast<Block*>(packed), rows);

  float** table = sycl::malloc_device<float*>(2, q);
  float* pointers[2] = {interleaved, row};
  q.memcpy(table, pointers, 2 * sizeof(float*));
  q.single_task([=] { table[1][0] += table[0][1]; });

  float head[4];
  q.memcpy(head, row, sizeof head).wait();
  for (void* block : {(void*)interleaved, (void*)row, (void*)packed, (void*)table}) sycl::free(block, q);
  return head[0] == 3.f ? 0 : 1;
}
