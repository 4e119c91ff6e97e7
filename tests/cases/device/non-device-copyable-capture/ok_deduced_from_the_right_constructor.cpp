// The kernel's type is deduced from the constructor that fits, which is not the first with that many parameters.
// oracle: ok
#include <memory>
#include <sycl/sycl.hpp>

struct Label {};
struct Cells {};

template <class Kernel, class... Extra> struct Loop {
  Kernel kernel;
  Loop(Label, Kernel kernel, Extra...) : kernel(kernel) {}
  Loop(int, std::shared_ptr<Cells>, Kernel kernel, Extra...) : kernel(kernel) {}
  void run(sycl::queue &q) {
    auto copy = kernel;
    q.single_task([=] { copy(); }).wait();
  }
};

int main() {
  sycl::queue q;
  Loop(1, std::make_shared<Cells>(), [] {}).run(q);
}
