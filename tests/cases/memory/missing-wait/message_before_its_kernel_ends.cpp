// MPI reads its buffer at once, and waits for no queue.
// oracle: run-fails
// Timing-dependent: the command may finish first.
#include <sycl/sycl.hpp>
#include <mpi.h>
int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  sycl::queue q;
  int *part = sycl::malloc_device<int>(1, q), total = 0;
  q.single_task([=] { *part = 1; });
  MPI_Allreduce(part, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);  // expect: missing-wait
  q.wait();
  sycl::free(part, q);
  MPI_Finalize();
  return total > 0 ? 0 : 1;
}
