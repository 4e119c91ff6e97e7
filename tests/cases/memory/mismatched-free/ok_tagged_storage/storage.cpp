#include "storage.hpp"
#include <algorithm>

Storage::Storage(sycl::queue& q, Place place, std::size_t count)
    : q_(q), context_(q.get_context()), place_(place), count_(count) {
  const std::size_t padded = count + 2 * kGhost;
  float* base = nullptr;
  switch (place) {
    case Place::Heap: base = new float[padded]; break;
    case Place::Pinned: base = sycl::malloc_host<float>(padded, context_); break;
    case Place::Device: base = sycl::malloc_device<float>(padded, q); break;
  }
  interior_ = base + kGhost;
}

Storage::~Storage() {
  float* base = &interior_[-kGhost];
  if (place_ == Place::Heap) delete[] base;
  else sycl::free(base, context_);
}

void Storage::clear() {
  if (place_ != Place::Device) std::fill_n(interior_, count_, 0.f);
  else q_.memset(interior_, 0, count_ * sizeof(float)).wait();
}

float Storage::first() {
  if (place_ != Place::Device) return interior_[0];
  float value;
  q_.copy(interior_, &value, 1).wait();
  return value;
}
