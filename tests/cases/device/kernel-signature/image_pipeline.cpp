// A functor written for an nd_range is launched over a range; a status is returned from single_task.
// oracle: compile-error
#include <sycl/sycl.hpp>

namespace img {
using Extent = sycl::range<2>;
using Tile = sycl::nd_item<2>;

struct Invert {
  unsigned char* pixels;
  int pitch;
  void operator()(Tile it) const {  // expect: kernel-signature
    unsigned char& p = pixels[it.get_global_id(0) * pitch + it.get_global_id(1)];
    p = 255 - p;
  }
};

class Pipeline {
 public:
  Pipeline(int height, int width) : extent_(height, width) {
    pixels_ = sycl::malloc_device<unsigned char>(extent_.size(), q_);
    q_.memset(pixels_, 7, extent_.size());
  }
  ~Pipeline() {
    q_.wait();
    sycl::free(pixels_, q_);
  }

  void invert() { q_.parallel_for(extent_, Invert{pixels_, int(extent_[1])}); }

  void stamp() {
    unsigned char* pixels = pixels_;
    q_.single_task([=] {
      auto dark = [](unsigned char p) { return p < 16; };
      pixels[0] = dark(pixels[1]) ? 255 : 0;
      return true;  // expect: kernel-signature
    });
  }

 private:
  sycl::queue q_{sycl::property::queue::in_order{}};
  Extent extent_;
  unsigned char* pixels_;
};
}  // namespace img

int main() {
  img::Pipeline pipeline(32, 48);
  pipeline.invert();
  pipeline.stamp();
}
