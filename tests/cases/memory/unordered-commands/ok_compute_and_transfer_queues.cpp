// Two in-order queues, joined by events kept in members and by a barrier with a list.
// oracle: ok
#include <sycl/sycl.hpp>
#include <vector>

static sycl::queue make_stream(const sycl::context& context, const sycl::device& device) {
  sycl::property_list properties{sycl::property::queue::in_order()};
  return sycl::queue(context, device, properties);
}

class Pipeline {
 public:
  explicit Pipeline(std::size_t n)
      : context_(device_), compute_(make_stream(context_, device_)), transfer_(make_stream(context_, device_)), n_(n),
        in_(sycl::malloc_device<float>(n, device_, context_)), sum_(sycl::malloc_device<float>(n, compute_)) {
    compute_.memset(sum_, 0, n * sizeof(float));
  }
  Pipeline(const Pipeline&) = delete;
  ~Pipeline() {
    sycl::free(in_, context_);
    sycl::free(sum_, transfer_);
  }

  void feed(const std::vector<float>& batch) {
    sycl::event arrived = transfer_.memcpy(in_, batch.data(), n_ * sizeof(float), consumed_);
    compute_.ext_oneapi_submit_barrier({arrived});
    consumed_ = compute_.parallel_for(n_, [in = in_, sum = sum_](std::size_t i) { sum[i] += in[i]; });
  }

  std::vector<float> finish() {
    std::vector<float> result(n_);
    transfer_.submit([&](sycl::handler& h) {
      h.depends_on(consumed_);
      h.copy(sum_, result.data(), n_);
    });
    transfer_.wait();
    return result;
  }

 private:
  sycl::device device_;
  sycl::context context_;
  sycl::queue compute_, transfer_;
  std::size_t n_;
  float *in_, *sum_;
  sycl::event consumed_;
};

int main() {
  const std::vector<float> ones(4096, 1.f), twos(4096, 2.f);
  Pipeline pipeline(4096);
  pipeline.feed(ones);
  pipeline.feed(twos);
  pipeline.feed(twos);
  return pipeline.finish()[4095] == 5.f ? 0 : 1;
}
