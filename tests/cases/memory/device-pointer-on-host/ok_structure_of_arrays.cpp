// The host carves up a device slab and names its parts, but reads it only through copies.
// oracle: ok
#include <sycl/sycl.hpp>
#include <iostream>
#include <iterator>

struct Header {
  int step;
  float bounds[2];
};

struct Bodies {
  Header* header;
  float* field[3];
  std::size_t count;

  float& x(std::size_t i) const { return field[0][i]; }
  float speed(std::size_t i) const { return field[1][i] * header->bounds[1]; }
};

template <class T>
T* carve(char*& cursor, std::size_t count) {
  T* part = reinterpret_cast<T*>(cursor);
  cursor += count * sizeof *part;
  return part;
}

template <class T>
T fetch(sycl::queue& q, const T& on_device) {
  T value;
  q.memcpy(&value, &on_device, sizeof(T)).wait();
  return value;
}

int main() {
  sycl::queue q{sycl::property::queue::in_order{}};
  const std::size_t n = 100;
  char* slab = sycl::aligned_alloc_device<char>(64, sizeof(Header) + 3 * n * sizeof(float), q);
  char* cursor = slab;
  Bodies bodies{carve<Header>(cursor, 1), {}, n};
  for (float*& part : bodies.field) part = carve<float>(cursor, n);
  std::cout << bodies.field[2] << ' ' << std::distance(bodies.field[0], bodies.field[1]) << '\n';

  q.fill(bodies.header->bounds, 2.f, 2);
  q.fill(&bodies.header->step, 7, 1);
  q.fill(&bodies.field[1][0], 3.f, n);
  auto move = [=](std::size_t i) { bodies.x(i) = bodies.speed(i); };
  q.parallel_for(n, move);

  const bool good = fetch(q, bodies.header->step) == 7 && fetch(q, bodies.x(5)) == 6.f;
  sycl::free(slab, q);
  return good ? 0 : 1;
}
