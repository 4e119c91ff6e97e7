// Blocks in an array are released, or leave with it.
// oracle: ok
#include <sycl/sycl.hpp>
#include <algorithm>
#include <vector>
using Table = std::vector<int *>;
void fill(sycl::queue &q, int **table, int parts) {
  for (int part = 0; part < parts; ++part) table[part] = sycl::malloc_device<int>(16, q);
}
void freed_by_element(sycl::queue &q, int parts) {
  Table blocks(parts);
  fill(q, blocks.data(), parts);
  for (auto block : blocks) sycl::free(block, q);
}
void freed_by_an_algorithm(sycl::queue &q, int parts) {
  Table blocks(parts);
  fill(q, blocks.data(), parts);
  std::for_each(blocks.begin(), blocks.end(), [&](int *block) { sycl::free(block, q); });
}
void freed_by_a_lambda(sycl::queue &q, int parts) {
  int *blocks[8];
  fill(q, blocks, parts);
  [=] { for (int part = 0; part < parts; ++part) sycl::free(blocks[part], q); }();
}
void freed_from_a_copy(sycl::queue &q, int parts) {
  int *blocks[8];
  fill(q, blocks, parts);
  Table copy(blocks, blocks + parts);
  for (int *block : copy) sycl::free(block, q);
}
void freed_from_the_back(sycl::queue &q, int parts) {
  Table blocks(parts);
  fill(q, blocks.data(), parts);
  for (; !blocks.empty(); blocks.pop_back()) sycl::free(blocks.back(), q);
}
void freed_by_choice(sycl::queue &q, int parts) {
  int *even[8], *odd[8];
  fill(q, even, parts), fill(q, odd, parts);
  for (int at = 0; at < 2 * parts; ++at) sycl::free((at % 2 ? odd : even)[at / 2], q);
}
Table returned(sycl::queue &q, int parts) {
  Table blocks(parts);
  fill(q, blocks.data(), parts);
  return blocks;
}
void handed_out(sycl::queue &q, Table &out, int parts) {
  out.resize(parts);
  fill(q, out.data(), parts);
}
int main(int argc, char **) {
  sycl::queue q;
  freed_by_element(q, argc);
}
