// A global id in a dimension of unknown extent, and loops whose last stride is whole or makes no call.
// oracle: ok
#include <array>
#include <sycl/sycl.hpp>

sycl::nd_range<2> shaped(const std::array<size_t, 2> &all, const std::array<size_t, 2> &group) {
  return {{all[0], all[1]}, {group[0], group[1]}};
}

void rows(sycl::queue &q, int *cells, size_t count, int length) {
  q.parallel_for(shaped({32, count}, {32, 1}), [=](sycl::nd_item<2> item) {
     if (cells[item.get_global_id(1)] < 0) return;
     auto lanes = item.get_sub_group();
     int lane = lanes.get_local_id()[0], width = lanes.get_local_range()[0];
     int padded = length / width * width;
     padded += length % width > 0 ? width : 0;
     for (int i = lane; i < padded; i += width) sycl::group_barrier(lanes);
     int rounds = 0;
     for (int i = lane; i < length; i += width) {
       if (++rounds * width <= length) sycl::group_barrier(lanes);
     }
     sycl::group_barrier(item.get_group());
   }).wait();
}

int main(int argc, char **) {
  sycl::queue q;
  int *cells = sycl::malloc_shared<int>(4, q);
  q.fill(cells, 0, 4).wait();
  rows(q, cells, 4, argc + 99);
  sycl::free(cells, q);
}
