// A wrapper queues a callback that holds the address of a local, and the function returns.
// SYCL 2020, "Host tasks".
// Timing-dependent: the task may run before the local dies.
// oracle: run-fails
#include <sycl/sycl.hpp>
#include <chrono>
#include <string>
#include <thread>
#include <vector>

class Stream {
 public:
  template <class Callback>
  void add_callback(Callback callback) {
    q_.submit([&](sycl::handler& h) { h.host_task(callback); });
  }
  void drain() { q_.wait(); }

 private:
  sycl::queue q_{sycl::property::queue::in_order{}};
};

struct Report {
  int step;
  std::string label;
};

static void queue_report(Stream& stream, int step, std::vector<int>& log) {
  Report report{step, "a label that is too long for the small-string buffer"};
  const Report* pending = &report;
  stream.add_callback([pending, &log] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    log.push_back(pending->step);  // expect: host-task-dangling-capture
  });
}

int main() {
  Stream stream;
  std::vector<int> log;
  for (int step = 0; step < 3; ++step) queue_report(stream, step, log);
  stream.drain();
  return log == std::vector<int>{0, 1, 2} ? 0 : 1;
}
