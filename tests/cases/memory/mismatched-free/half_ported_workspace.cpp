// A port changed one allocation and not its release, and one release and not its allocation.
// SYCL 2020, "Memory deallocation functions".
// oracle: run-fails
#include <sycl/sycl.hpp>
#include <cstdlib>

#define SAFE_DELETE_ARRAY(p) do { delete[] (p); (p) = nullptr; } while (0)

struct Workspace {
  sycl::queue* queue;
  float* signal;
  float* spectrum;
  int length;
};

static int workspace_create(Workspace* w, sycl::queue* queue, int length) {
  w->queue = queue;
  w->length = length;
  if (posix_memalign(reinterpret_cast<void**>(&w->signal), 64, length * sizeof(float)) != 0) return -1;
  w->spectrum = sycl::aligned_alloc_device<float>(64, length, *queue);
  return 0;
}

static float workspace_run(Workspace* w) {
  for (int i = 0; i < w->length; ++i) w->signal[i] = i;
  float* spectrum = w->spectrum;
  w->queue->copy(w->signal, spectrum, w->length).wait();
  w->queue->parallel_for(sycl::range<1>(w->length), [=](sycl::id<1> i) { spectrum[i] *= spectrum[i]; }).wait();
  w->queue->copy(spectrum, w->signal, w->length).wait();
  return w->signal[3];
}

static void workspace_destroy(Workspace* w) {
  sycl::free(w->signal, *w->queue);  // expect: mismatched-free
  SAFE_DELETE_ARRAY(w->spectrum);  // expect: mismatched-free
}

int main() {
  sycl::queue queue;
  Workspace w;
  if (workspace_create(&w, &queue, 512) != 0) return 2;
  const float bin = workspace_run(&w);
  workspace_destroy(&w);
  return bin == 9.f ? 0 : 1;
}
