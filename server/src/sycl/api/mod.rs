//! All that is known of SYCL and of the C and C++ libraries, as tables. No header is read.

mod classes;
mod foreign;
mod functions;
mod names;
mod restrictions;
mod spellings;

pub use classes::{Class, is_runtime_class};
pub use foreign::{is_plain_c, math_routine, may_keep_pointers, moves_data, mpi_effects, mpi_request_effects};
pub use functions::{Effect, effects, group_function, is_pure, is_pure_math};
pub use names::{
    PREDEFINED, TELLING_WORDS, UNQUALIFIED_USES, canonical, is_library, is_library_header, is_number_header,
    is_sycl_header, last_name, library_name, starts_host_work,
};
pub use restrictions::{Restriction, restriction};
pub use spellings::{HOST_GET_ACCESS, OldSpelling, Status, is_old_name, old_member, old_name};
