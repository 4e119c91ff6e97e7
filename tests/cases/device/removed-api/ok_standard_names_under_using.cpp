// Standard names that match removed ones, with both namespaces open.
// oracle: ok
#include <sycl/sycl.hpp>
#include <memory>
#include <stdexcept>
using namespace sycl;
using namespace std;

int main() {
  queue q;
  auto held = make_shared<queue>(q);
  try {
    held.get()->wait();
  } catch (const runtime_error &) {
  }
  return 0;
}
