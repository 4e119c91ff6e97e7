//! What device code may not do, and how kernels are launched.

mod old_spellings;

mod deprecated_api;
mod divergent_group_call;
mod host_function_in_kernel;
mod implicit_fp64;
mod invalid_nd_range;
mod kernel_allocation;
mod kernel_exception;
mod kernel_function_pointer;
mod kernel_global_variable;
mod kernel_name;
mod kernel_recursion;
mod kernel_reference_capture;
mod kernel_rtti;
mod kernel_signature;
mod kernel_this_capture;
mod kernel_unsupported_type;
mod kernel_variadic_call;
mod kernel_virtual_call;
mod local_accessor_misuse;
mod multiple_actions_in_command_group;
mod non_device_copyable_capture;
mod read_only_accessor_write;
mod removed_api;
mod undefined_device_function;
mod unresolved_sycl_external;

pub(super) const RULES: &[super::Rule] = &[
    deprecated_api::RULE,
    divergent_group_call::RULE,
    host_function_in_kernel::RULE,
    implicit_fp64::RULE,
    invalid_nd_range::RULE,
    kernel_allocation::RULE,
    kernel_exception::RULE,
    kernel_function_pointer::RULE,
    kernel_global_variable::RULE,
    kernel_name::RULE,
    kernel_recursion::RULE,
    kernel_reference_capture::RULE,
    kernel_rtti::RULE,
    kernel_signature::RULE,
    kernel_this_capture::RULE,
    kernel_unsupported_type::RULE,
    kernel_variadic_call::RULE,
    kernel_virtual_call::RULE,
    local_accessor_misuse::RULE,
    multiple_actions_in_command_group::RULE,
    non_device_copyable_capture::RULE,
    read_only_accessor_write::RULE,
    removed_api::RULE,
    undefined_device_function::RULE,
    unresolved_sycl_external::RULE,
];
