use super::{Class, functions, is_old_name};
use crate::cpp::{Symbol, symbol};

/// What a SYCL compiler and its headers define, in both passes.
pub const PREDEFINED: &str = "
#define __cplusplus 202002L
#define __linux__ 1
#define __x86_64__ 1
#define __GNUC__ 12
#define __clang__ 1
#define __clang_major__ 21
#define __FILE__ \"\"
#define SYCL_LANGUAGE_VERSION 202012L
#define __LIBSYCL_MAJOR_VERSION 8
#define __LIBSYCL_MINOR_VERSION 0
#define __LIBSYCL_PATCH_VERSION 0
#define SYCL_EXTERNAL __attribute__((sycl_device))
#define DPCT_EXTERNAL SYCL_EXTERNAL
#define SYCL_EXT_ONEAPI_FUNCTION_PROPERTY(property) __attribute__((sycl_property property))
#define SYCL_ESIMD_KERNEL
#define SYCL_ESIMD_FUNCTION
#define DPCT_CHECK_ERROR(...) ([&] { __VA_ARGS__; return 0; }())
#define __dpct_inline__ inline
#define __dpct_noinline__
#define __dpct_align__(bytes) alignas(bytes)
#define __syclcompat_inline__ inline
#define __acpp_if_target_host(...) __host_pass_only(__VA_ARGS__)
#define __hipsycl_if_target_host(...) __host_pass_only(__VA_ARGS__)
#define __acpp_if_target_device(...) __device_pass_only(__VA_ARGS__)
#define __hipsycl_if_target_device(...) __device_pass_only(__VA_ARGS__)
";

/// Sets of words that each show SYCL code, even without `sycl::`.
pub const UNQUALIFIED_USES: [&[&str]; 3] =
    [&["submit", "handler", "parallel_for"], &["queue", "malloc_device"], &["queue", "malloc_shared"]];

/// Without its header, code that uses SYCL has one of these.
pub const TELLING_WORDS: [&str; 8] =
    ["sycl", "dpct", "syclcompat", "dpl", "malloc_device", "malloc_shared", "malloc_host", "nd_item"];

const LIBRARY_ROOTS: [&str; 7] = ["std", "sycl", "dpct", "syclcompat", "oneapi", "dpl", "thrust"];

pub fn last_name(name: &str) -> &str {
    name.rfind(':').map_or(name, |colon| &name[colon + 1..])
}

pub fn is_library(name: &str) -> bool {
    name.split_once(':').is_some_and(|(root, _)| LIBRARY_ROOTS.contains(&root))
}

pub fn canonical(name: Symbol) -> Symbol {
    match name.as_str() {
        "cl::sycl" | "hipsycl::sycl" | "acpp::sycl" | "sycl::_V1" => symbol!("sycl"),
        "dpl" => symbol!("oneapi::dpl"),
        _ => name,
    }
}

/// The full name of an unqualified name that the project does not declare.
pub fn library_name(name: Symbol, open: &[Symbol]) -> Symbol {
    let within = |namespace: &str| Symbol::from(&format!("{namespace}::{name}"));
    let is_open = |namespace: &str| open.iter().any(|it| *it == namespace);
    if name == "sycl" || name == "std" || name == "cl" || name == "runtime_error" && is_open("std") {
        return name;
    }
    if let Some(extension) = open.iter().find(|it| {
        it.starts_with("sycl::") && (is_extension_name(&name) || it.ends_with("esimd") && is_esimd_name(&name))
    }) {
        return within(extension);
    }
    // Argument-dependent lookup finds these without any using-directive.
    let is_found_by_arguments =
        name.starts_with("malloc_") || name.starts_with("aligned_alloc_") || functions::group_function(&name).is_some();
    let in_sycl = within("sycl");
    if is_found_by_arguments || is_open("sycl") && (Class::named(&in_sycl) != Class::Other || is_sycl_name(&name)) {
        return in_sycl;
    }
    if let Some(namespace) =
        open.iter().find(|it| it.starts_with("oneapi::dpl")).filter(|_| functions::is_policy(&name))
    {
        return within(namespace);
    }
    if is_open("dpct") && matches!(name.as_str(), "access_wrapper" | "queue_ptr" | "event_ptr") {
        return within("dpct");
    }
    let in_std = within("std");
    if is_open("std") && (Class::named(&in_std) != Class::Other || is_std_name(&name)) { in_std } else { name }
}

fn is_esimd_name(name: &str) -> bool {
    ["simd", "block_", "slm_", "lsc_", "gather", "scatter"].iter().any(|it| name.starts_with(it))
        || matches!(name, "convert" | "reduce" | "barrier")
}

#[rustfmt::skip]
fn is_extension_name(name: &str) -> bool {
    matches!(name, "printf" | "device_global" | "nd_launch" | "single_task" | "parallel_for" | "launch"
        | "launch_grouped" | "launch_task" | "submit" | "submit_with_event" | "this_work_item" | "bfloat16")
}

#[rustfmt::skip]
fn is_sycl_name(name: &str) -> bool {
    is_old_name(name) || vector_type(name).is_some() || name.ends_with("selector_v") || name.ends_with("_host_task")
        || matches!(name, "access" | "access_mode" | "target" | "property" | "usm" | "ext" | "khr" | "info" | "aspect"
        | "read_only" | "write_only" | "read_write" | "no_init" | "reduction" | "memory_order" | "memory_scope"
        | "half" | "plus" | "maximum" | "minimum" | "native" | "atomic_fence" | "get_pointer_type" | "exception"
        | "address_space_cast" | "specialization_id" | "is_device_copyable")
}

#[rustfmt::skip]
fn is_std_name(name: &str) -> bool {
    name.starts_with("is_") && name.ends_with("_v") || functions::effects(name, 3).is_some()
        || matches!(name, "cout" | "cerr" | "clog" | "cin" | "endl" | "chrono" | "move" | "forward" | "swap"
        | "make_unique" | "make_shared" | "to_string" | "numeric_limits" | "complex" | "enable_if" | "enable_if_t"
        | "conditional" | "conditional_t" | "is_same" | "true_type" | "false_type" | "this_thread" | "random_device")
}

/// The element and the width of `float4` and its like.
pub(super) fn vector_type(name: &str) -> Option<(&str, i64)> {
    let element = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let width = name[element.len()..].parse().ok().filter(|width| [2, 3, 4, 8, 16].contains(width))?;
    let known = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"];
    known.contains(&element).then_some((element, width))
}

pub fn is_sycl_header(name: &str) -> bool {
    let folders =
        ["sycl/", "SYCL/", "CL/sycl", "dpct/", "oneapi/dpl/", "syclcompat", "oneapi/mkl", "hipSYCL/", "AdaptiveCpp/"];
    name == "sycl.hpp" || name == "dpc_common.hpp" || folders.iter().any(|folder| name.starts_with(folder))
}

/// A SYCL header with only a number type, which code that several back ends share often includes.
pub fn is_number_header(name: &str) -> bool {
    ["/half_type.hpp", "/bfloat16.hpp"].iter().any(|ending| name.ends_with(ending))
}

/// A header that cannot hold the project's own code, even where a project file has the same name.
#[rustfmt::skip]
pub fn is_library_header(name: &str) -> bool {
    let is_standard = !name.contains(['.', '/']);
    is_standard || ["sys/", "sycl/sycl.hpp", "sycl/ext/", "CL/", "SYCL/", "level_zero/"].iter().any(|it| name.starts_with(it))
        || matches!(name.strip_suffix(".h").unwrap_or_default(), "assert" | "ctype" | "errno" | "fcntl" | "fenv" | "float"
        | "getopt" | "inttypes" | "limits" | "locale" | "malloc" | "math" | "memory" | "omp" | "pthread" | "signal"
        | "stdarg" | "stdbool" | "stddef" | "stdint" | "stdio" | "stdlib" | "string" | "strings" | "time" | "unistd"
        | "wchar" | "windows" | "complex" | "dirent" | "dlfcn" | "immintrin" | "mpi")
}

/// Whether code that spells this name may submit work or manage memory, and so is worth following.
#[rustfmt::skip]
pub fn starts_host_work(name: &str) -> bool {
    matches!(name, "queue" | "handler" | "submit" | "parallel_for" | "single_task" | "parallel_for_work_group"
        | "malloc_device" | "malloc_shared" | "malloc_host" | "aligned_alloc_device" | "aligned_alloc_shared"
        | "aligned_alloc_host" | "usm" | "nd_range" | "host_accessor" | "get_access" | "get_host_access" | "wait"
        | "nd_launch" | "launch_grouped" | "launch_task" | "make_device_policy" | "dpcpp_default" | "device_policy"
        | "get_in_order_queue" | "get_default_queue" | "get_out_of_order_queue" | "is_host" | "get_count" | "dpct_malloc"
        | "nd_item")
}
