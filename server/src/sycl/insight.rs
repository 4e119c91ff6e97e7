//! What the analysis learnt besides findings, for editors and for explaining build output.

use crate::source::Location;

#[derive(Clone, Debug, Default)]
pub struct Insight {
    pub kernels: Vec<Kernel>,
    pub device_functions: Vec<DeviceFunction>,
    /// Only for the analysed file.
    pub notes: Vec<Note>,
    /// Calls from device code to functions with no body in the translation unit, and to host-only library functions.
    pub external_calls: Vec<Named>,
    /// Where device code computes in, or declares, `double` (named `fp64`) or `half` (`fp16`).
    pub aspect_uses: Vec<Named>,
    /// Uses of `gpu_selector_v` and its like, named `gpu`, `cpu` or `accelerator`.
    pub device_selections: Vec<Named>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kernel {
    /// The lambda or the functor's `operator()`: all of it is device code.
    pub body: Location,
    /// The name of the launching call, such as `parallel_for`.
    pub launch: Location,
    /// The kernel name, else the functor's, else that of the function around the lambda.
    pub name: String,
    /// The function that the launch is written in.
    pub function: String,
    pub captures: Vec<String>,
    pub reads: Vec<String>,
    pub writes: Vec<String>,
    /// The `reqd_sub_group_size` attribute, and its value if that is known.
    pub sub_group_size: Option<(Location, Option<i64>)>,
    /// The device compiler never sees this launch, because of `__SYCL_DEVICE_ONLY__`.
    pub hidden_from_device_pass: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DeviceFunction {
    pub name_location: Location,
    pub name: String,
    pub body: Location,
    /// The name and body of each kernel that reaches it.
    pub kernels: Vec<Named>,
}

/// What is known about a pointer or a queue where its name is written. Callers that differ give several notes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    pub location: Location,
    pub subject: Subject,
    /// A word or two: `device`, `shared`, `host USM`, `heap`, `stack`, `in-order`, `out-of-order`.
    pub label: &'static str,
    /// The size as it was written, with its unit, such as `n elements`.
    pub size: Option<String>,
    /// The allocation, or the construction of the queue.
    pub origin: Option<Location>,
    pub is_declaration: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Pointer,
    Queue,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Named {
    pub location: Location,
    pub name: String,
}
