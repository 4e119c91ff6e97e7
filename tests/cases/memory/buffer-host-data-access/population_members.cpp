// A class keeps a vector and a buffer over it, and its report reads the vector.
// SYCL 2020, "Sharing host memory with the SYCL data management classes".
// oracle: runs-silently
#include <sycl/sycl.hpp>
#include <iostream>
#include <vector>

class Population {
 public:
  explicit Population(std::size_t towns) : people_(towns, 100), buffer_(people_.data(), sycl::range<1>(towns)) {}

  void grow(int years) {
    for (int year = 0; year < years; ++year) {
      q_.submit([&](sycl::handler& h) {
        sycl::accessor people{buffer_, h};
        h.parallel_for(people_.size(), [=](sycl::id<1> town) { people[town] += people[town] / 10; });
      });
    }
    q_.wait_and_throw();
  }

  int largest() {
    sycl::host_accessor people{buffer_, sycl::read_only};
    return *std::max_element(people.begin(), people.end());
  }

  long total() const {
    long sum = 0;
    for (std::size_t town = 0; town < people_.size(); ++town) sum += people_[town];  // expect: buffer-host-data-access
    return sum;
  }

 private:
  sycl::queue q_;
  std::vector<int> people_;
  sycl::buffer<int> buffer_;
};

int main() {
  Population population(16);
  population.grow(2);
  std::cout << population.total() << '\n';
  return population.largest() == 121 ? 0 : 1;
}
