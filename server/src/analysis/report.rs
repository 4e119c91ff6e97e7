use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::finding::Finding;
use crate::source::Location;
use crate::sycl::insight::{Insight, Named};

/// The result of analysing one file or many.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// Merged and sorted. Settings and suppressions are not applied yet.
    pub findings: Vec<Finding>,
    pub insight: Insight,
    pub statistics: Statistics,
    /// Files that could not be read, with the reason.
    pub unreadable: Vec<(PathBuf, String)>,
    /// For one file: every file that was read for it. A change to any other leaves the report as it is.
    pub dependencies: Vec<PathBuf>,
}

/// How much was understood. Sets, because several files may reach the same code.
#[derive(Clone, Debug, Default)]
pub struct Statistics {
    pub files: usize,
    pub sycl_files: usize,
    pub sycl_bytes: usize,
    pub kernels: BTreeSet<Spot>,
    pub device_functions: BTreeSet<Spot>,
    pub damaged_device_functions: BTreeSet<Named>,
    pub damaged_functions: BTreeSet<Named>,
    /// Calls in device code that resolve, or are known library calls, on at least one route.
    pub resolved_device_calls: BTreeSet<Spot>,
    /// Calls in device code that resolve on no route.
    pub unresolved_device_calls: BTreeSet<Named>,
    pub missing_includes: BTreeSet<Named>,
    /// `#if` branches that may be compiled in some configuration and were not analysed.
    pub skipped_branches: BTreeSet<Location>,
    /// Functions whose analysis a step budget cut short.
    pub exhausted_budgets: BTreeSet<Named>,
}

/// A place that is only counted: a hash of its path and offset.
pub type Spot = u64;

/// A function or variable at namespace or class scope.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Declaration {
    /// Of the name.
    pub location: Location,
    /// The first token of the declaration after any template header, where `inline` would go.
    pub start: Location,
    pub qualified_name: String,
    /// The parameter types as written, without names. `None` for a variable.
    pub parameters: Option<Vec<String>>,
    pub is_definition: bool,
    pub is_const_member: bool,
    pub is_template: bool,
    pub is_inline: bool,
    pub is_static: bool,
    pub is_virtual: bool,
    pub is_extern_c: bool,
    pub is_sycl_external: bool,
}
