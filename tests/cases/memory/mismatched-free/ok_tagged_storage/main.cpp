// One stored tag picks the allocator, the way of access and the release; a ghost offset is undone.
// oracle: ok
#include "storage.hpp"

int main() {
  sycl::queue q;
  Storage heap(q, Place::Heap, 32), device(q, Place::Device, 32);
  heap.clear();
  device.clear();
  float sum = heap.first() + device.first();
  for (Place place : {Place::Heap, Place::Pinned, Place::Device}) {
    Storage storage(q, place, 8);
    storage.clear();
    sum += storage.first();
  }
  return sum == 0 ? 0 : 1;
}
