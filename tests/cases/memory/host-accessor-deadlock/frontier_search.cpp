// The accessor that a helper returns lives across the loop, which submits and waits.
// SYCL 2020, "Host-device coordination".
// oracle: run-fails
#include <sycl/sycl.hpp>

class Search {
 public:
  explicit Search(std::size_t vertices) : depth_(sycl::range<1>(vertices)) {
    q_.submit([&](sycl::handler& h) {
      sycl::accessor depth(depth_, h, sycl::write_only, sycl::no_init);
      h.fill(depth, -1);
    });
  }

  auto depths() { return depth_.get_host_access(); }

  sycl::event expand(int level) {
    return q_.submit([&](sycl::handler& h) {
      sycl::accessor depth(depth_, h);
      h.single_task([=] {
        for (std::size_t v = 1; v < depth.size(); ++v)
          if (depth[v - 1] == level) depth[v] = level + 1;
      });
    });
  }

 private:
  sycl::queue q_;
  sycl::buffer<int> depth_;
};

int main() {
  Search search(8);
  auto depth = search.depths();
  depth[0] = 0;
  for (int level = 0; level < 7; ++level) {
    sycl::event expanded = search.expand(level);
    expanded.wait();  // expect: host-accessor-deadlock
  }
  return search.depths()[7] == 7 ? 0 : 1;  // allow: host-accessor-deadlock
}
