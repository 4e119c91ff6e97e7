#include <sycl/sycl.hpp>
using Index = unsigned int;
SYCL_EXTERNAL int pick(int const *const t, const Index k) { return t[k]; }
