// The first block stays on the queue that read it; only later blocks go to the other.
// oracle: ok
#include <sycl/sycl.hpp>
#include <cstring>

void stream(int size, int total) {
  sycl::queue even{sycl::property::queue::in_order{}}, odd{sycl::property::queue::in_order{}};
  char *host = sycl::malloc_host<char>(total, even), *block = sycl::malloc_device<char>(size, even);
  std::memset(host, 0, total);
  even.memcpy(block, host, size);
  int at = 0, turn = 1;
  while (at < total) {
    if (turn & 1)
      even.memcpy(host + at, block, size);
    else
      odd.memset(host + at, 1, size);
    at += size;
    turn += 1;
  }
  even.wait();
  odd.wait();
  sycl::free(host, even);
  sycl::free(block, even);
}

int main(int argc, char **) { stream(64 * argc, 256 * argc); }
