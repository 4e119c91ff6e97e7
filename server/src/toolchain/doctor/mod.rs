//! Why a SYCL program would not load, would crash at start-up or would see no device. Reads files, and runs nothing.
//!
//! Each root is loaded on paper, then its back ends and drivers. A cure is found by doing so again with
//! changed variables, until nothing is wrong.

mod back_ends;
pub mod clangd;
mod cure;
mod devices;
mod drivers;
pub(super) mod fault;
mod file_names;
mod hardware;
mod libraries;
mod load;
mod opencl;
mod places;
mod prefix;
pub(super) mod runtime;
mod selector;
mod shell;
mod stack;
mod targets;

use std::path::PathBuf;

use rayon::prelude::*;

pub use stack::{Layer, Stack};

use self::fault::Fault;
use self::hardware::Hardware;
use self::places::Places;
use self::runtime::Runtime;
use self::selector::Selection;
use self::targets::Root;
use super::loader::{Environment, Sysroot};
use crate::finding::{Finding, Severity};

pub struct Examination {
    /// Roots that load the same stack share one.
    pub stacks: Vec<Stack>,
    /// One for each cause, the most severe first.
    pub findings: Vec<Finding>,
}

/// What stays the same while cures are tried.
struct Machine<'a> {
    sysroot: &'a Sysroot,
    hardware: Hardware,
    places: Places,
    opencl_loaders: opencl::Loaders,
}

/// One root, started with one set of variables.
#[derive(Clone, Copy)]
struct Launch<'a> {
    machine: &'a Machine<'a>,
    sysroot: &'a Sysroot,
    environment: &'a Environment,
    root: &'a Root,
}

/// Examines programs, libraries and prefixes, or with none the shell. An error means that a target cannot be examined.
pub fn examine(sysroot: &Sysroot, environment: &Environment, targets: &[PathBuf]) -> anyhow::Result<Examination> {
    let machine = Machine {
        sysroot,
        hardware: Hardware::read(sysroot),
        places: Places::find(sysroot, environment, targets),
        opencl_loaders: opencl::Loaders::default(),
    };
    let (roots, target_faults) = targets::roots(&machine, environment, targets)?;
    let launches: Vec<Launch> =
        roots.iter().map(|root| Launch { machine: &machine, sysroot, environment, root }).collect();
    let (stacks, faults): (Vec<Stack>, Vec<Vec<Fault>>) = launches.par_iter().map(|launch| launch.examine()).unzip();

    let of_roots =
        launches.iter().zip(faults).flat_map(|(launch, faults)| faults.into_iter().map(|fault| (fault, Some(*launch))));
    let mut faults: Vec<_> = target_faults.into_iter().map(|fault| (fault, None)).chain(of_roots).collect();
    if faults.iter().all(|(fault, _)| fault.severity == Severity::Hint) {
        faults.extend(shell::mixed_toolchains(sysroot, environment).map(|fault| (fault, None)));
    }
    let mut findings = cure::findings(faults, sysroot, environment);
    findings.sort_by_key(|finding| finding.severity);
    Ok(Examination { stacks: stack::group(stacks), findings })
}

impl Launch<'_> {
    fn examine(self) -> (Stack, Vec<Fault>) {
        let Some(loaded) = load::root(self) else { return (Stack::default(), Vec::new()) };
        let runtime = Runtime::of(self.sysroot, &loaded.process);
        let selection = Selection::read(self.environment, runtime.as_ref());
        let mut stack = Stack::new(self, &loaded, runtime.as_ref());
        let mut faults = loaded.faults;
        if let Some(runtime) = runtime.as_ref().filter(|_| faults.is_empty()) {
            let verdict = devices::judge(self, &loaded.process, runtime, &selection);
            stack.add_back_ends(verdict.layers, verdict.devices);
            faults = verdict.faults;
            faults.extend(shell::hints(self.environment, runtime, &selection));
        }
        if let Some(fault) = selection.fault {
            stack.devices.clear();
            faults.push(fault);
        }
        (stack, faults)
    }
}
