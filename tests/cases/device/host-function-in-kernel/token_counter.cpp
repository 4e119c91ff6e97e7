// C string functions in a functor launched through the enqueue extension.
// SYCL 2020, "Language restrictions for device functions".
// oracle: runs-silently
#include <sycl/sycl.hpp>
#include <cstring>
#include <string>
#include <vector>

namespace syclex = sycl::ext::oneapi::experimental;

constexpr std::size_t kWidth = 16;

struct MatchToken {
  const char* tokens;
  const char* needle;
  int* hits;

  MatchToken(const char* t, const char* n, int* h) : tokens(t), needle(n), hits(h) {
    if (std::strlen(n) >= kWidth) std::abort();
  }

  void operator()(sycl::id<1> i) const {
    char word[kWidth];
    std::memcpy(word, tokens + i[0] * kWidth, kWidth);
    hits[i] = ::strncmp(word, needle, kWidth) == 0;  // expect: host-function-in-kernel
  }
};

int main() {
  sycl::queue q;
  const std::vector<std::string> words{"map", "fold", "map", "scan"};
  char* tokens = sycl::malloc_shared<char>(words.size() * kWidth, q);
  char* needle = sycl::malloc_shared<char>(kWidth, q);
  int* hits = sycl::malloc_shared<int>(words.size(), q);
  for (std::size_t i = 0; i < words.size(); ++i) std::strncpy(tokens + i * kWidth, words[i].c_str(), kWidth);
  std::strncpy(needle, "map", kWidth);

  syclex::parallel_for(q, sycl::range<1>(words.size()), MatchToken(tokens, needle, hits));
  q.wait();

  int total = 0;
  for (std::size_t i = 0; i < words.size(); ++i) total += hits[i];
  sycl::free(tokens, q);
  sycl::free(needle, q);
  sycl::free(hits, q);
  return total == 2 ? 0 : 1;
}
