use std::collections::BTreeSet;
use std::hash::BuildHasher;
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

impl Report {
    pub(super) fn joined(mut self, mut other: Self) -> Self {
        fn unite<T: Ord>(into: &mut BTreeSet<T>, mut from: BTreeSet<T>) {
            if from.len() > into.len() {
                std::mem::swap(into, &mut from);
            }
            into.extend(from);
        }
        self.findings.append(&mut other.findings);
        self.unreadable.append(&mut other.unreadable);
        self.dependencies.append(&mut other.dependencies);
        self.insight.append(other.insight);
        let (all, more) = (&mut self.statistics, other.statistics);
        all.files += more.files;
        all.sycl_files += more.sycl_files;
        all.sycl_bytes += more.sycl_bytes;
        all.steps += more.steps;
        unite(&mut all.kernels, more.kernels);
        unite(&mut all.device_functions, more.device_functions);
        unite(&mut all.damaged_device_functions, more.damaged_device_functions);
        unite(&mut all.damaged_functions, more.damaged_functions);
        unite(&mut all.resolved_device_calls, more.resolved_device_calls);
        unite(&mut all.unresolved_device_calls, more.unresolved_device_calls);
        unite(&mut all.missing_includes, more.missing_includes);
        unite(&mut all.skipped_branches, more.skipped_branches);
        unite(&mut all.exhausted_budgets, more.exhausted_budgets);
        self
    }

    /// Without what several routes gave twice.
    pub(super) fn settled(mut self) -> Self {
        let Statistics { resolved_device_calls, unresolved_device_calls, .. } = &mut self.statistics;
        unresolved_device_calls.retain(|call| !resolved_device_calls.contains(&spot(&call.location)));
        self.insight.settle();
        self
    }
}

pub(super) fn spot(location: &Location) -> Spot {
    rustc_hash::FxBuildHasher.hash_one((location.path().as_os_str(), &location.range))
}

/// How much was understood. Sets, because several files may reach the same code.
#[derive(Clone, Debug, Default)]
pub struct Statistics {
    pub files: usize,
    pub sycl_files: usize,
    pub sycl_bytes: usize,
    /// Of the engine: a measure of cost that is the same on every run.
    pub steps: u64,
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
