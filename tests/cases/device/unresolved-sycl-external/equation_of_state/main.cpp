// The only definition of `sound_speed` has another signature.
// oracle: link-error
#include "eos.hpp"

class Solver {
 public:
  explicit Solver(int cells) : cells_(cells), speed_(sycl::malloc_shared<hydro::real>(cells, q_)) {}
  ~Solver() { sycl::free(speed_, q_); }

  hydro::real first_speed() {
    auto* speed = speed_;
    q_.parallel_for(sycl::range<1>(cells_), [=](sycl::id<1> i) {
      const hydro::real p = hydro::pressure(1.f, 2.5f);
      speed[i] = hydro::sound_speed(1.f, p);  // expect: unresolved-sycl-external
    }).wait();
    return speed_[0];
  }

 private:
  sycl::queue q_;
  int cells_;
  hydro::real* speed_;
};

int main() { return Solver(100).first_speed() > 1 ? 0 : 1; }
