// The buffer's range has a border that the vector lacks.
// SYCL 2020, "Buffers".
// oracle: sanitizer
#include <sycl/sycl.hpp>
#include <vector>

template <class Pixel>
struct Image {
  Image(std::size_t h, std::size_t w) : height(h), width(w), pixels(h * w) {}
  std::size_t height, width;
  std::vector<Pixel> pixels;
};

template <class Pixel>
sycl::buffer<Pixel, 2> wrap(Image<Pixel>& image) {
  return sycl::buffer<Pixel, 2>(image.pixels.data(), sycl::range<2>(image.height, image.width));
}

template <class Pixel>
Pixel corner_of_padded(const Image<Pixel>& image) {
  const sycl::range<2> padded(image.height + 2, image.width + 2);
  sycl::buffer<Pixel, 2> view(image.pixels.data(), padded);  // expect: buffer-size-mismatch
  sycl::host_accessor all(view);
  return all[0][0];
}

static void paint(sycl::queue& q, Image<float>& image, float level) {
  auto canvas = wrap(image);
  q.submit([&](sycl::handler& h) {
    sycl::accessor out(canvas, h, sycl::write_only, sycl::no_init);
    h.parallel_for(canvas.get_range(), [=](sycl::id<2> at) { out[at] = level; });
  });
}

int main() {
  sycl::queue q;
  Image<float> image(30, 40);
  paint(q, image, 0.5f);
  return corner_of_padded(image) == 0.5f ? 0 : 1;
}
