//! Memory, ordering and races.

mod accessor_mode_misuse;
mod atomic_ref_mismatch;
mod buffer_host_data_access;
mod buffer_size_mismatch;
mod device_pointer_on_host;
mod host_accessor_deadlock;
mod host_pointer_in_kernel;
mod host_pointer_in_usm_call;
mod host_task_dangling_capture;
mod kernel_data_race;
mod kernel_out_of_bounds;
mod mismatched_free;
mod missing_wait;
mod pageable_host_copy;
mod profiling_not_enabled;
mod uninitialized_device_read;
mod unordered_commands;
mod usm_context_mismatch;
mod usm_free_in_flight;
mod usm_leak;
mod usm_overallocation;
mod usm_size_mismatch;
mod usm_use_after_free;

pub(super) const RULES: &[super::Rule] = &[
    accessor_mode_misuse::RULE,
    atomic_ref_mismatch::RULE,
    buffer_host_data_access::RULE,
    buffer_size_mismatch::RULE,
    device_pointer_on_host::RULE,
    host_accessor_deadlock::RULE,
    host_pointer_in_kernel::RULE,
    host_pointer_in_usm_call::RULE,
    host_task_dangling_capture::RULE,
    kernel_data_race::RULE,
    kernel_out_of_bounds::RULE,
    mismatched_free::RULE,
    missing_wait::RULE,
    pageable_host_copy::RULE,
    profiling_not_enabled::RULE,
    uninitialized_device_read::RULE,
    unordered_commands::RULE,
    usm_context_mismatch::RULE,
    usm_free_in_flight::RULE,
    usm_leak::RULE,
    usm_overallocation::RULE,
    usm_size_mismatch::RULE,
    usm_use_after_free::RULE,
];
