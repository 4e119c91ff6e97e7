// A singleton makes its context once, however often it is asked for.
// oracle: ok
#include "manager.hpp"

static int* produce(std::size_t n) {
  sycl::queue& stream = DeviceManager::instance().new_stream();
  int* data = sycl::malloc_shared<int>(n, stream);
  stream.fill(data, 20, n);
  stream.parallel_for(n, [=](std::size_t i) { data[i] += 1; }).wait();
  return data;
}

int main() {
  int* data = produce(64);
  sycl::queue& consumer = DeviceManager::instance().new_stream();
  consumer.parallel_for(64, [=](std::size_t i) { data[i] *= 2; }).wait();
  const bool good = data[63] == 42;
  sycl::free(data, DeviceManager::instance().context());
  return good ? 0 : 1;
}
