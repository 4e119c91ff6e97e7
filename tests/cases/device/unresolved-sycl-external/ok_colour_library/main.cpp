// The definitions inherit the macro, and spell their parameter types differently.
// oracle: ok
#include "colour.hpp"
#include <vector>

int main() {
  std::vector<pix::Rgb> image(64, pix::Rgb{30, 60, 90});
  std::vector<pix::channel> grey(image.size());
  sycl::queue q;
  {
    sycl::buffer in(image);
    sycl::buffer out(grey);
    q.submit([&](sycl::handler& h) {
      sycl::accessor src(in, h, sycl::read_only);
      sycl::accessor dst(out, h, sycl::write_only, sycl::no_init);
      h.parallel_for(in.get_range(), [=](sycl::id<1> i) {
        using namespace pix;
        dst[i] = blend(luma(src[i]), src[i].sum() % 256);
      });
    });
  }
  return grey[5] == 120 ? 0 : 1;
}
