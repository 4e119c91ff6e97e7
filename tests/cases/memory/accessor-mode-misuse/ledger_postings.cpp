// A write-mode alias is updated in a functor, and an accessor is subscripted in the command group.
// SYCL 2020, "Access modes"; "Accessors".
// oracle: run-fails
#include <sycl/sycl.hpp>
#include <vector>

constexpr auto kOut = sycl::access_mode::write;
template <class T> using In = sycl::accessor<T, 1, sycl::access_mode::read>;
template <class T> using Out = sycl::accessor<T, 1, kOut>;

struct Post {
  In<int> postings;
  Out<int> balances;
  int fee;

  void operator()(sycl::id<1> account) const {
    balances[account] += postings[account] - fee;  // expect: accessor-mode-misuse
  }
};

class Ledger {
 public:
  Ledger(std::vector<int>& balances, std::vector<int>& fees) : balances_(balances), fees_(fees) {}

  void post(std::vector<int> amounts) {
    sycl::buffer postings(amounts);
    q_.submit([&](sycl::handler& h) {
      In<int> fees(fees_, h);
      const int fee = fees[0];  // expect: accessor-mode-misuse
      h.parallel_for(balances_.get_range(), Post{In<int>(postings, h), Out<int>(balances_, h), fee});
    });
  }

 private:
  sycl::queue q_;
  sycl::buffer<int> balances_, fees_;
};

int main() {
  std::vector<int> balances(4, 100), fees{1};
  Ledger(balances, fees).post({10, 20, 30, 40});
  return balances[3] == 139 ? 0 : 1;
}
