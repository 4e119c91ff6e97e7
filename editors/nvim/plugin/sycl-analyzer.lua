require('sycl-analyzer').setup()
