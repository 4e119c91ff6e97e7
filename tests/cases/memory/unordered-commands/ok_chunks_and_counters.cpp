// Concurrent kernels use their own chunk or their own field, and share only an atomic counter.
// oracle: ok
#include <sycl/sycl.hpp>
#include <vector>

using Counter = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device,
                                 sycl::access::address_space::global_space>;

struct Totals {
  int processed;
  int first;
  int last;
};

struct Threshold {
  int* values;
  std::size_t offset;
  Totals* totals;

  void operator()(sycl::id<1> i) const {
    values[offset + i[0]] = values[offset + i[0]] > 10;
    Counter(totals->processed).fetch_add(1);
  }
};

int main() {
  sycl::queue q;
  constexpr std::size_t chunk = 256, chunks = 4;
  std::vector<int> host(chunk * chunks, 11);
  int* values = sycl::malloc_device<int>(host.size(), q);
  Totals* totals = sycl::malloc_shared<Totals>(1, q);
  *totals = {};

  std::vector<sycl::event> done(chunks);
  for (std::size_t c = 0; c < chunks; ++c) {
    const std::size_t offset = c * chunk;
    sycl::event up = q.copy(&host[offset], values + offset, chunk);
    done[c] = q.parallel_for(sycl::range<1>(chunk), up, Threshold{values, offset, totals});
  }
  q.single_task(done, [=] { totals->first = values[0]; });
  q.single_task(done, [=] { totals->last = values[chunk * chunks - 1]; });
  q.wait();

  const bool good = totals->processed == 1024 && totals->first + totals->last == 2;
  sycl::free(values, q);
  sycl::free(totals, q);
  return good ? 0 : 1;
}
