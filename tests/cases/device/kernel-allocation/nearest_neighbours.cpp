// Host-style scratch in a hierarchical kernel: a smart pointer and a map.
// oracle: compile-error
#include <sycl/sycl.hpp>
#include <map>
#include <memory>
#include <vector>

namespace knn {
struct Sample {
  float position;
  int label;
};

using Votes = std::map<int, int>;

inline float spread(const Sample* samples, int k, float query) {
  auto distances = std::make_unique<float[]>(k);  // expect: kernel-allocation
  float sum = 0;
  for (int j = 0; j < k; ++j) sum += distances[j] = sycl::fabs(samples[j].position - query);
  return sum;
}

inline int majority(const Sample* samples, int k) {
  Votes votes;  // expect: kernel-allocation
  int best = samples[0].label;
  for (int j = 0; j < k; ++j)
    if (++votes[samples[j].label] > k / 2) best = samples[j].label;
  return best;
}

void classify(sycl::queue& q, const Sample* samples, int* labels, int groups) {
  q.submit([&](sycl::handler& h) {
    std::vector<int> sizes{groups, 8};
    h.parallel_for_work_group(sycl::range<1>(sizes[0]), sycl::range<1>(sizes[1]), [=](sycl::group<1> g) {
      g.parallel_for_work_item([&](sycl::h_item<1> it) {
        const std::size_t i = it.get_global_id(0);
        labels[i] = spread(samples, 3, float(i)) < 100 ? majority(samples, 3) : -1;
      });
    });
  }).wait();
}
}  // namespace knn

int main() {
  sycl::queue q;
  auto* samples = sycl::malloc_shared<knn::Sample>(3, q);
  int* labels = sycl::malloc_shared<int>(32, q);
  for (int i = 0; i < 3; ++i) samples[i] = {float(i), i / 2};
  knn::classify(q, samples, labels, 4);
  sycl::free(samples, q);
  sycl::free(labels, q);
}
