//! Names of SYCL 1.2.1 that SYCL 2020 dropped or deprecated.

use super::Class;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// DPC++ rejects it.
    Removed,
    Deprecated,
}

#[derive(Clone, Copy)]
pub struct OldSpelling {
    pub status: Status,
    /// What to write in its place.
    pub advice: &'static str,
    /// Whether `advice` can replace the old name as it stands.
    pub is_drop_in: bool,
}

const fn entry(status: Status, advice: &'static str, is_drop_in: bool) -> Option<OldSpelling> {
    Some(OldSpelling { status, advice, is_drop_in })
}

/// Whether a word ends an old name, which spares most words the lookup.
pub fn is_old_name(word: &str) -> bool {
    old_name(word).is_some()
        || matches!(word, "mode" | "discard_write" | "discard_read_write" | "local" | "global_buffer")
}

/// `name` is without `sycl::`.
#[rustfmt::skip]
pub fn old_name(name: &str) -> Option<OldSpelling> {
    use Status::*;
    match name {
        "vector_class" => entry(Removed, "std::vector", true),
        "string_class" => entry(Removed, "std::string", true),
        "function_class" => entry(Removed, "std::function", true),
        "mutex_class" => entry(Removed, "std::mutex", true),
        "shared_ptr_class" => entry(Removed, "std::shared_ptr", true),
        "unique_ptr_class" => entry(Removed, "std::unique_ptr", true),
        "weak_ptr_class" => entry(Removed, "std::weak_ptr", true),
        "hash_class" => entry(Removed, "std::hash", true),
        "exception_ptr_class" => entry(Removed, "std::exception_ptr", true),
        "runtime_error" | "kernel_error" | "accessor_error" | "nd_range_error" | "event_error" | "invalid_parameter_error"
        | "device_error" | "compile_program_error" | "link_program_error" | "invalid_object_error"
        | "memory_allocation_error" | "platform_error" | "profiling_error" | "feature_not_supported" => {
            entry(Removed, "sycl::exception", false)
        }
        "program" => entry(Removed, "sycl::kernel_bundle", false),
        "host_selector" => entry(Removed, "sycl::cpu_selector_v", false),
        "ONEAPI" => entry(Removed, "sycl::ext::oneapi", false),
        "default_selector" => entry(Deprecated, "sycl::default_selector_v", false),
        "gpu_selector" => entry(Deprecated, "sycl::gpu_selector_v", false),
        "cpu_selector" => entry(Deprecated, "sycl::cpu_selector_v", false),
        "accelerator_selector" => entry(Deprecated, "sycl::accelerator_selector_v", false),
        "device_selector" => entry(Deprecated, "int operator()(const sycl::device &) const", false),
        "noinit" => entry(Deprecated, "sycl::no_init", true),
        "byte" => entry(Deprecated, "std::byte", false),
        "atomic" => entry(Deprecated, "sycl::atomic_ref", false),
        "access::mode" => entry(Deprecated, "sycl::access_mode", true),
        "access::mode::discard_write" | "access_mode::discard_write" => entry(Deprecated, "sycl::write_only, sycl::no_init", false),
        "access::mode::discard_read_write" | "access_mode::discard_read_write" => {
            entry(Deprecated, "sycl::read_write, sycl::no_init", false)
        }
        "access::target::local" | "target::local" => entry(Deprecated, "sycl::local_accessor", false),
        "access::target::global_buffer" | "target::global_buffer" => entry(Deprecated, "sycl::target::device", true),
        _ => None,
    }
}

pub fn old_member(class: Class, name: &str) -> Option<OldSpelling> {
    use Class::*;
    use Status::*;
    let holds_elements = class == Buffer || class.is_accessor();
    match (class, name) {
        (SubGroup, "shuffle") => entry(Removed, "sycl::select_from_group", false),
        (SubGroup, "shuffle_down") => entry(Removed, "sycl::shift_group_left", false),
        (SubGroup, "shuffle_up") => entry(Removed, "sycl::shift_group_right", false),
        (SubGroup, "shuffle_xor") => entry(Removed, "sycl::permute_group_by_xor", false),
        (Queue, "submit_barrier") => entry(Removed, "ext_oneapi_submit_barrier", true),
        (NdItem, "get_global") => entry(Removed, "get_global_id", true),
        (Queue | Context | Event | Runtime, "is_host") => entry(Removed, "is_cpu", false),
        (Queue | Context | Event, "get") => entry(Removed, "sycl::get_native", false),
        (Other, "get_cl_code") => entry(Removed, "code", false),
        (_, "get_count") if holds_elements => entry(Deprecated, "size", true),
        (_, "get_size") if holds_elements => entry(Deprecated, "byte_size", true),
        (NdItem | SubGroup, "barrier") => entry(Deprecated, "sycl::group_barrier", false),
        (NdItem | Group, "mem_fence") => entry(Deprecated, "sycl::atomic_fence", false),
        (Accessor | LocalAccessor, "get_pointer") => entry(Deprecated, "get_multi_ptr", false),
        (Runtime, "has_extension") => entry(Deprecated, "has", false),
        _ => None,
    }
}

/// `get_access` without a handler.
pub const HOST_GET_ACCESS: OldSpelling =
    OldSpelling { status: Status::Deprecated, advice: "get_host_access", is_drop_in: false };
