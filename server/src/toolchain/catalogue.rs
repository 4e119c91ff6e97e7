//! The build, link and run-time rules. Each has its page beside the code that finds it.

use crate::finding::{Group, RuleInfo, Severity};

macro_rules! rules {
    ($($constant:ident: $name:literal, $group:ident, $severity:ident, $page:literal;)*) => {
        $(pub const $constant: RuleInfo =
            RuleInfo::new($name, Group::$group, Severity::$severity, include_str!(concat!("causes/", $page)));)*
        pub(super) static ALL: &[RuleInfo] = &[$($constant),*];
    };
}

rules! {
    CXX11_ABI_MISMATCH: "cxx11-abi-mismatch", Build, Error, "cxx11_abi_mismatch.md";
    MACRO_PASSED_TO_CMAKE: "macro-passed-to-cmake", Build, Error, "macro_passed_to_cmake.md";
    CXX_STDLIB_MISMATCH: "cxx-stdlib-mismatch", Build, Error, "cxx_stdlib_mismatch.md";
    MSVC_RUNTIME_MISMATCH: "msvc-runtime-mismatch", Build, Error, "msvc_runtime_mismatch.md";
    LIBSTDCXX_TOO_OLD: "libstdcxx-too-old", Build, Error, "libstdcxx_too_old.md";
    MISSING_FSYCL: "missing-fsycl", Build, Error, "missing_fsycl.md";
    SYCL_RUNTIME_MISMATCH: "sycl-runtime-mismatch", Build, Error, "sycl_runtime_mismatch.md";
    MIXED_TOOLCHAINS: "mixed-toolchains", Build, Error, "mixed_toolchains.md";
    MISSING_OFFLOAD_TOOL: "missing-offload-tool", Build, Error, "missing_offload_tool.md";
    MISSING_LIBRARY: "missing-library", Build, Error, "missing_library.md";
    LINK_ORDER: "link-order", Build, Error, "link_order.md";
    UNDEFINED_REFERENCE: "undefined-reference", Build, Error, "undefined_reference.md";
    MULTIPLE_DEFINITION: "multiple-definition", Build, Error, "multiple_definition.md";
    UNDEFINED_DEVICE_SYMBOL: "undefined-device-symbol", Build, Error, "undefined_device_symbol.md";
    KERNEL_NOT_FOUND: "kernel-not-found", Build, Error, "kernel_not_found.md";
    NO_DEVICE_IMAGE: "no-device-image", Build, Error, "no_device_image.md";
    UNSUPPORTED_ASPECT: "unsupported-aspect", Build, Error, "unsupported_aspect.md";
    ILLEGAL_SPIR_INTRINSIC: "illegal-spir-intrinsic", Build, Warning, "illegal_spir_intrinsic.md";
    NO_DEVICE: "no-device", Build, Error, "no_device.md";
    RUNTIME_LIBRARY_NOT_FOUND: "runtime-library-not-found", Build, Error, "runtime_library_not_found.md";
    SHADOWED_RUNTIME: "shadowed-runtime", Build, Error, "shadowed_runtime.md";
    OPENCL_LOADER_TOO_OLD: "opencl-loader-too-old", Build, Error, "opencl_loader_too_old.md";
    COMPILER_ERROR: "compiler-error", Build, Error, "compiler_error.md";
    COMPILER_WARNING: "compiler-warning", Build, Warning, "compiler_warning.md";
    UNRECOGNISED_FAILURE: "unrecognised-failure", Tool, Warning, "unrecognised_failure.md";
}
