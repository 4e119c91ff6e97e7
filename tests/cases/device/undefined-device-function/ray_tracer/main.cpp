// A constructor and an operator have their bodies in another file; `dot` has its in an .inl.
// oracle: compile-error
#include "geometry/vec3.hpp"

struct Sphere {
  rt::Vec3 centre;
  float radius;

  bool contains(const rt::Vec3& point) const {
    const rt::Vec3 offset = point - centre;  // expect: undefined-device-function
    return offset.dot(offset) <= radius * radius;
  }
};

int main() {
  sycl::queue q;
  const Sphere sphere{rt::parse("1.5"), 2.f};
  int* inside = sycl::malloc_shared<int>(32, q);
  q.parallel_for(32, [=](sycl::id<1> i) {
    const rt::Vec3 probe(0.1f * i[0]);  // expect: undefined-device-function
    inside[i] = sphere.contains(probe);
  }).wait();
  const int first = inside[15];
  sycl::free(inside, q);
  return first ? 0 : 1;
}
