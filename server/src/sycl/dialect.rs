/// What a project's settings and build say about the SYCL that it is written in.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dialect {
    /// `None` leaves it to the compile commands.
    pub implementation: Option<Implementation>,
    /// As given to `-fsycl-targets`.
    pub targets: Vec<String>,
    /// Qualified names of the project's functions that device code must not call.
    pub host_only_functions: Vec<String>,
    /// Functions that return new device, shared and host USM.
    pub device_allocators: Vec<String>,
    pub shared_allocators: Vec<String>,
    pub host_allocators: Vec<String>,
    /// Functions that block until all submitted work is done.
    pub waiting_functions: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Implementation {
    Dpcpp,
    AdaptiveCpp,
}
