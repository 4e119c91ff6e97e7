//! The language server, driven as an editor drives it.

mod builds;
mod client;
mod drafts;
mod editing;
mod features;
mod protocol;
mod workspace;

const HAZARD: &str = "\
#include <sycl/sycl.hpp>
int read_back(sycl::queue &q, const int *dev, int *out) {
  /* é😀 */ q.memcpy(out, dev, sizeof(int));
  /* é😀 */ return out[0];
}
";

const CALLER: &str = r#"#include <sycl/sycl.hpp>
#include "noise.hpp"
void fill(sycl::queue &q, int *data) {
  q.parallel_for<class Fill>(64, [=](sycl::id<1> i) { data[i] = noise(); }).wait();
}
"#;

const CLEAN_HEADER: &str = "#include <cstdlib>\ninline int noise() { return 4; }\n";
const BAD_HEADER: &str = "#include <cstdlib>\ninline int noise() { return std::rand(); }\n";
const IN_HEADER: &str = "noise.hpp:2 host-function-in-kernel";
