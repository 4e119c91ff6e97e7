// Writes through accessors that are read-only by an alias and by a const element type.
// oracle: compile-error
#include <sycl/sycl.hpp>
#include <vector>

template <class T>
using Input = sycl::accessor<T, 1, sycl::access_mode::read>;

struct Centroid {
  float position;
  int members;
};

struct Assign {
  Input<float> points;
  Input<Centroid> centroids;
  sycl::accessor<int, 1, sycl::access_mode::write> labels;

  void operator()(sycl::id<1> i) const {
    Centroid first = centroids[0];
    first.position += 1;
    const int best = sycl::fabs(points[i] - first.position) < sycl::fabs(points[i] - centroids[1].position) ? 0 : 1;
    labels[i] = best;
    points[i] -= centroids[best].position;  // expect: read-only-accessor-write
  }
};

int main() {
  std::vector<float> points{0, 1, 9, 10};
  std::vector<Centroid> centroids{{0, 0}, {10, 0}};
  sycl::queue q;
  sycl::buffer point_buf(points);
  sycl::buffer centroid_buf(centroids);
  sycl::buffer<int> label_buf{sycl::range<1>(4)};
  q.submit([&](sycl::handler& h) {
    h.parallel_for(sycl::range<1>(4), Assign{{point_buf, h}, {centroid_buf, h}, {label_buf, h}});
  });
  q.submit([&](sycl::handler& h) {
    sycl::accessor labels(label_buf, h, sycl::read_only);
    sycl::accessor<const Centroid> totals(centroid_buf, h);
    h.single_task([=] {
      int seen[2] = {};
      for (int i = 0; i < 4; ++i) {
        ++seen[labels[i]];
        totals[labels[i]].members++;  // expect: read-only-accessor-write
      }
    });
  });
}
