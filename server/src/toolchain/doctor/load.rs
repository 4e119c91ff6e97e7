//! Loads a root, a back end or a driver on paper, and checks the imports that releases differ in.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Launch;
use super::fault::Fault;
use super::libraries::{self, Lack, Unfit};
use super::runtime::{abi, is_runtime};
use crate::toolchain::loader::{Failure, Library, Problem, Process};

pub(super) struct Loaded<'a> {
    pub process: Process<'a>,
    pub root: Arc<Library>,
    pub missing: Vec<String>,
    pub faults: Vec<Fault>,
}

/// A library that `dlopen` found, whether or not it loads.
#[derive(Clone)]
pub(super) struct Opened {
    pub library: Arc<Library>,
    pub fault: Option<Fault>,
}

pub(super) fn root(launch: Launch<'_>) -> Option<Loaded<'_>> {
    let first = launch.root.host.as_ref().unwrap_or(&launch.root.path);
    let mut process = Process::start(launch.sysroot, launch.environment, first).ok()?;
    let mut failures = process.failures().to_vec();
    let mut root = process.root().clone();
    if launch.root.host.is_some() {
        let (imported, more) = process.open_partly(&launch.root.path.to_string_lossy(), &root);
        failures.extend(more);
        root = imported.unwrap_or(root);
    }
    if launch.root.prefix.is_some() {
        failures = supply_from_prefix(launch, &mut process, failures);
    }
    let missing = failures.iter().filter(|failure| matches!(failure.problem, Problem::NotFound));
    let missing = missing.map(|failure| failure.name.clone()).collect();
    let faults = match libraries::two_runtimes(launch, &process) {
        Some(fault) => vec![fault],
        None => faults(launch, &process, 0, &failures),
    };
    Some(Loaded { process, root, missing, faults })
}

/// Python packages load by hand what the loader would not find elsewhere in their prefix.
fn supply_from_prefix(launch: Launch, process: &mut Process, mut pending: Vec<Failure>) -> Vec<Failure> {
    let mut supplied = FxHashSet::default();
    let mut failures = Vec::new();
    pending.reverse();
    while let Some(failure) = pending.pop() {
        if matches!(failure.problem, Problem::MissingVersion { .. }) || supplied.contains(&failure.name) {
            continue;
        }
        let in_prefix = launch.root.prefix.as_ref().map_or(&[][..], |prefix| prefix.files_named(&failure.name));
        let copies = launch.copies(process, &failure.name, &failure.requester);
        let mut copies =
            copies.iter().filter(|copy| in_prefix.iter().any(|file| launch.sysroot.is_same_file(file, copy)));
        match copies.next().filter(|_| matches!(failure.problem, Problem::NotFound)) {
            Some(copy) => {
                pending.extend(process.open_partly(&copy.to_string_lossy(), &failure.requester).1);
                supplied.insert(failure.name);
            }
            None => failures.push(failure),
        }
    }
    failures.retain(|failure| process.library(&failure.name).is_none());
    failures.extend(process.missing_versions(0));
    failures
}

/// `dlopen`. The process changes only if the library loads. The error is for a name that leads to no library.
pub(super) fn open(
    launch: Launch,
    process: &mut Process,
    name: &str,
    caller: &Arc<Library>,
) -> Result<Opened, Failure> {
    let first = process.libraries().len();
    let (library, mut failures) = process.open_partly(name, caller);
    let Some(library) = library else { return Err(failures.swap_remove(0)) };
    let fault = faults(launch, process, first, &failures).into_iter().next();
    if fault.is_some() {
        process.unload_from(first);
    }
    Ok(Opened { library, fault })
}

/// Why `dlopen` finds no library of a name.
pub(super) fn unopened(launch: Launch, process: &Process, failure: Failure) -> Fault {
    faults(launch, process, process.libraries().len(), &[failure]).swap_remove(0)
}

/// The failures, and the missing imports of the libraries from `first` on. With any failure there is a fault.
fn faults(launch: Launch, process: &Process, first: usize, failures: &[Failure]) -> Vec<Fault> {
    let mut missing = Vec::new();
    let mut unfit: Vec<Unfit> = Vec::new();
    for failure in failures {
        let requester = failure.requester.clone();
        match &failure.problem {
            Problem::NotFound => missing.push(failure),
            Problem::Unloadable { path, reason, why } => unfit.push(Unfit {
                name: failure.name.clone(),
                path: path.clone(),
                reason: reason.clone(),
                requester,
                lack: Lack::Validity(why.clone()),
            }),
            Problem::MissingVersion { library, version } => {
                let same =
                    unfit.iter_mut().find(|other| other.path == library.path && other.requester.path == requester.path);
                match same.map(|same| &mut same.lack) {
                    Some(Lack::Versions(versions)) => versions.push(version.clone()),
                    _ => unfit.push(Unfit::new(library, requester, Lack::Versions(vec![version.clone()]))),
                }
            }
        }
    }
    let is_whole = |library: &&Arc<Library>| failures.iter().all(|failure| failure.requester.path != library.path);
    let importers = process.libraries().iter().skip(first).filter(is_whole);
    unfit.extend(importers.flat_map(|library| unresolved_imports(process, library)));
    // What a wrong copy needs in its turn is beside the point.
    let is_rightly_loaded =
        |library: &Library| library.chain().all(|library| unfit.iter().all(|unfit| unfit.path != library.path));
    let causes = unfit.iter().filter(|unfit| is_rightly_loaded(&unfit.requester));
    let mut faults: Vec<Fault> = causes.map(|unfit| libraries::unfit(launch, process, unfit)).collect();
    missing.retain(|failure| is_rightly_loaded(&failure.requester));
    faults.extend(libraries::missing(launch, process, &missing));
    // Two libraries may each find the other unfit.
    faults.extend(unfit.first().filter(|_| faults.is_empty()).map(|unfit| libraries::unfit(launch, process, unfit)));
    faults
}

/// Only imports from the stack are judged: a shared library may get any other from its host.
fn unresolved_imports(process: &Process, importer: &Arc<Library>) -> Vec<Unfit> {
    let from = |name: &String| {
        let is_import = imports_from(name)?;
        let provider = process.library(name)?;
        let symbols = process.unresolved(importer, |symbol| is_import(symbol) && !provider.elf.defines(symbol));
        let symbols: Vec<String> = symbols.iter().map(|symbol| symbol.name.to_owned()).collect();
        (!symbols.is_empty()).then(|| Unfit::new(provider, importer.clone(), Lack::Symbols(symbols)))
    };
    importer.elf.needed.iter().filter_map(from).collect()
}

/// How to know the symbols of a library of the stack by their names.
pub(super) fn imports_from(soname: &str) -> Option<fn(&str) -> bool> {
    fn has_prefix(name: &str, prefix: &str) -> bool {
        name.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_uppercase()))
    }
    fn is_in(name: &str, namespace: &str) -> bool {
        name.strip_prefix("_Z")
            .is_some_and(|rest| rest.trim_start_matches(|c: char| c.is_ascii_uppercase()).starts_with(namespace))
    }
    Some(match soname.split(".so").next()? {
        _ if abi(soname).is_some() => {
            |name| is_in(name, "4sycl") || is_in(name, "2cl4sycl") || name.starts_with("__sycl_")
        }
        _ if is_runtime(soname) => |name| is_in(name, "7hipsycl2rt"),
        "libur_loader" => |name| has_prefix(name, "ur"),
        "libtbb" => |name| is_in(name, "3tbb6detail2r1"),
        "libumf" => |name| has_prefix(name, "umf"),
        "libze_loader" => |name| ["ze", "zes", "zel", "zet"].iter().any(|prefix| has_prefix(name, prefix)),
        "libOpenCL" => |name| has_prefix(name, "cl"),
        _ => return None,
    })
}
