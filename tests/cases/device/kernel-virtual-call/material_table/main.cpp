// A virtual member is called through a pointer field; the object was built on the host.
// SYCL 2020, "Language restrictions for device functions".
// oracle: runs-silently
#include <sycl/sycl.hpp>
#include <new>
#include "material.hpp"

static float shade(const render::Hit& hit, const render::Sky& sky) {
  if (!hit.surface || hit.surface->id() < 0) return sky.albedo(hit.cosine);
  const auto& surface = *hit.surface;
  return surface.albedo(hit.cosine);  // expect: kernel-virtual-call
}

int main() {
  sycl::queue q;
  void* storage = sycl::malloc_shared(sizeof(render::Velvet), q);
  auto* hits = sycl::malloc_shared<render::Hit>(16, q);
  float* light = sycl::malloc_shared<float>(16, q);
  const render::Diffuse* velvet = new (storage) render::Velvet;
  for (int i = 0; i < 16; ++i) hits[i] = {velvet, 0.25f};
  render::Sky sky;
  q.parallel_for(16, [=](sycl::id<1> i) { light[i] = shade(hits[i], sky); }).wait();
  const bool good = light[0] == velvet->albedo(0.25f);
  sycl::free(light, q);
  sycl::free(hits, q);
  sycl::free(storage, q);
  return good ? 0 : 1;
}
