void fill() {
  sycl::queue q;
  int* data = sycl::malloc_shared<int>(64, q);
  q.parallel_for(sycl::range<1>(64), [=](sycl::id<1> i) { data[i] = noise(); }).wait();
  sycl::free(data, q);
}
