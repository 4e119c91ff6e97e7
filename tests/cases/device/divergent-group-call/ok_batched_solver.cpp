// Exits and loop bounds that are the same across the group, or across the sub-group for its calls.
// oracle: ok
#include <sycl/sycl.hpp>

struct Batch {
  const int* lengths;
  float* values;
  float* norms;
  int count;
  int pitch;
};

static float warp_sum(float x, const sycl::nd_item<3>& item) {
  auto sg = item.get_sub_group();
  for (unsigned mask = sg.get_max_local_range()[0] / 2; mask > 0; mask >>= 1) x += sycl::permute_group_by_xor(sg, x, mask);
  return x;
}

static void shrink(Batch batch, const sycl::nd_item<3>& item) {
  const int system = item.get_group(2);
  const int tid = item.get_local_id(2);
  if (system >= batch.count) return;
  const int length = batch.lengths[system];
  if (length == 0) return;
  float* x = batch.values + system * batch.pitch;
  float norm = 0;
  for (int iteration = 0; iteration < 20; ++iteration) {
    float partial = 0;
    for (int i = tid; i < length; i += item.get_local_range(2)) {
      if (x[i] == 0) continue;
      partial += x[i] *= 0.5f;
    }
    norm = sycl::reduce_over_group(item.get_group(), partial, sycl::plus<>());
    if (norm < 1.f) break;
    sycl::group_barrier(item.get_group());
  }
  int chosen = tid;
  chosen = sycl::group_broadcast(item.get_group(), chosen, 0);
  if (chosen == 0) sycl::group_barrier(item.get_group());
  if (item.get_sub_group().get_group_linear_id() != 0) return;
  const float zero = warp_sum(0.f, item);
  if (tid == 0) batch.norms[system] = norm + zero;
}

int main() {
  sycl::queue q;
  int* lengths = sycl::malloc_shared<int>(3, q);
  float* values = sycl::malloc_shared<float>(3 * 100, q);
  float* norms = sycl::malloc_shared<float>(3, q);
  for (int s = 0; s < 3; ++s) lengths[s] = 40 * s, norms[s] = 0;
  q.fill(values, 1.f, 300).wait();
  const Batch batch{lengths, values, norms, 3, 100};
  q.parallel_for(sycl::nd_range<3>({1, 1, 4 * 32}, {1, 1, 32}), [=](sycl::nd_item<3> item) { shrink(batch, item); }).wait();
  const bool good = norms[1] == 0.625f;
  sycl::free(lengths, q);
  sycl::free(values, q);
  sycl::free(norms, q);
  return good ? 0 : 1;
}
