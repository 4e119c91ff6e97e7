//! Finds and loads a runtime's back ends, in the way and the order of its release.

use std::path::{Path, PathBuf};

use super::Launch;
use super::cure::{Action, Change};
use super::fault::Fault;
use super::file_names::{directory_of, name_of};
use super::hardware::{Device, Hardware};
use super::libraries::{self, picked, title};
use super::load::{self, Opened};
use super::runtime::{Design, Runtime, UR_LOADER, release_of};
use super::selector::Selector;
use crate::toolchain::catalogue::{RUNTIME_LIBRARY_NOT_FOUND, SHADOWED_RUNTIME};
use crate::toolchain::loader::{Environment, Library, Process, Reason};

pub(super) const FORCE_LOAD: &str = "UR_ADAPTERS_FORCE_LOAD";
const SEARCH_PATH: &str = "UR_ADAPTERS_SEARCH_PATH";

/// In the order in which the routes to a device are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum BackEnd {
    LevelZero,
    OpenCl,
    Cuda,
    Hip,
    NativeCpu,
    Offload,
    /// The host device of 2022, and AdaptiveCpp's OpenMP.
    Host,
}

impl BackEnd {
    pub const ALL: [Self; 7] =
        [Self::LevelZero, Self::OpenCl, Self::Cuda, Self::Hip, Self::NativeCpu, Self::Offload, Self::Host];

    /// Whether it drives only a kind of GPU that the machine surely lacks.
    pub fn is_idle(self, hardware: &Hardware) -> bool {
        let gpu = match self {
            Self::LevelZero => Device::IntelGpu,
            Self::Cuda => Device::NvidiaGpu,
            Self::Hip => Device::AmdGpu,
            _ => return false,
        };
        hardware.has(gpu) == Some(false)
    }

    /// As in a selector.
    pub fn name(self) -> &'static str {
        ["level_zero", "opencl", "cuda", "hip", "native_cpu", "offload", "host"][self as usize]
    }
}

pub(super) const ADAPTIVE_CPP_BACK_ENDS: [(&str, BackEnd); 5] = [
    ("omp", BackEnd::Host),
    ("cuda", BackEnd::Cuda),
    ("hip", BackEnd::Hip),
    ("ocl", BackEnd::OpenCl),
    ("ze", BackEnd::LevelZero),
];

#[derive(Default)]
pub(super) struct BackEnds {
    /// One file for each back end that is installed and not left out: one that loads, if any does.
    pub opened: Vec<(BackEnd, Opened)>,
    /// A back end of another release that does load, and so crashes the runtime or misleads it.
    pub foreign: Option<Fault>,
}

pub(super) fn load(launch: Launch, process: &mut Process, runtime: &Runtime, selector: &Selector) -> BackEnds {
    let caller = process.library(UR_LOADER).filter(|_| runtime.design == Design::SeparateLoader);
    let caller = caller.unwrap_or(&runtime.library).clone();
    let forced = forced_adapters(launch.environment, runtime);
    let wanted: Vec<(BackEnd, Vec<PathBuf>)> = match &forced {
        Some(paths) => paths.iter().map(|path| (kind_of(path), vec![path.clone()])).collect(),
        None => files(runtime.design)
            .into_iter()
            .map(|(kind, file)| (kind, places(launch, runtime, &caller, kind, &file)))
            .collect(),
    };
    let mut back_ends = BackEnds::default();
    for (kind, places) in wanted.into_iter().filter(|(kind, _)| selector.loads(*kind)) {
        for place in places {
            let Ok(mut opened) = load::open(launch, process, &place.to_string_lossy(), &caller) else { continue };
            let loads = opened.fault.is_none();
            // A foreign plugin crashes as it loads. A foreign adapter does harm only when it drives something.
            let is_used = !runtime.has_adapters() || !kind.is_idle(&launch.machine.hardware);
            match foreign(launch, runtime, &opened.library, forced.is_some()) {
                Some(fault) if loads && is_used => back_ends.foreign = back_ends.foreign.or(Some(fault)),
                Some(fault) if runtime.design == Design::PluginsByName => opened.fault = Some(fault),
                _ => {}
            }
            match back_ends.opened.iter_mut().find(|(known, _)| *known == kind) {
                Some((_, earlier))
                    if earlier.fault.is_some() && (loads || is_own(launch, runtime, &opened.library)) =>
                {
                    *earlier = opened
                }
                Some(_) => {}
                None => back_ends.opened.push((kind, opened)),
            }
            if loads {
                break;
            }
        }
    }
    let has_opencl = back_ends.opened.iter().any(|(kind, _)| *kind == BackEnd::OpenCl);
    if runtime.design == Design::BuiltInLoader && forced.is_none() && !has_opencl && selector.loads(BackEnd::OpenCl) {
        back_ends.opened.push((BackEnd::OpenCl, Opened { library: runtime.library.clone(), fault: None }));
    }
    back_ends.opened.sort_by_key(|(kind, _)| *kind);
    back_ends
}

/// The list that replaces the usual adapters. The runtime drops an entry that is not the path of a file.
pub(super) fn forced_adapters(environment: &Environment, runtime: &Runtime) -> Option<Vec<PathBuf>> {
    let is_set = runtime.has_adapters() && environment.get(FORCE_LOAD).is_some_and(|list| !list.is_empty());
    is_set.then(|| paths_in(environment, FORCE_LOAD).filter(|path| path.components().count() > 1).collect())
}

fn paths_in(environment: &Environment, variable: &str) -> impl Iterator<Item = PathBuf> {
    let entries = environment.get(variable).unwrap_or_default().split(',').map(|entry| entry.trim_matches(['"', '\'']));
    entries.filter(|entry| !entry.is_empty()).map(PathBuf::from)
}

fn kind_of(file: &Path) -> BackEnd {
    BackEnd::ALL.into_iter().find(|kind| name_of(file).contains(kind.name())).unwrap_or(BackEnd::Offload)
}

/// The file of each back end, in the order of loading.
fn files(design: Design) -> Vec<(BackEnd, String)> {
    let named = |names: &[&str], start: &str, end: &str| {
        names.iter().map(|name| (kind_of(Path::new(name)), format!("{start}{name}{end}"))).collect()
    };
    match design {
        Design::PluginsByName | Design::PluginsBeside => {
            named(&["opencl", "level_zero", "cuda", "hip", "native_cpu"], "libpi_", ".so")
        }
        Design::SeparateLoader | Design::BuiltInLoader => named(
            &["cuda", "hip", "level_zero", "level_zero_v2", "native_cpu", "offload", "opencl"],
            "libur_adapter_",
            ".so.0",
        ),
        Design::AdaptiveCpp => {
            ADAPTIVE_CPP_BACK_ENDS.map(|(name, kind)| (kind, format!("hipSYCL/librt-backend-{name}.so"))).into()
        }
    }
}

/// What is given to `dlopen`, until one loads.
fn places(launch: Launch, runtime: &Runtime, caller: &Library, kind: BackEnd, file: &str) -> Vec<PathBuf> {
    let (bare, beside) = (PathBuf::from(file), caller.directory().join(file));
    let listed = paths_in(launch.environment, SEARCH_PATH).map(|directory| directory.join(file));
    match runtime.design {
        Design::PluginsByName => vec![bare],
        Design::PluginsBeside | Design::AdaptiveCpp => vec![beside],
        Design::SeparateLoader => listed.chain([bare, beside]).collect(),
        // Only a self-built runtime of this design has an OpenCL adapter, and Intel's looks for none.
        Design::BuiltInLoader if kind == BackEnd::OpenCl => {
            runtime.release.is_none().then_some(beside).into_iter().collect()
        }
        Design::BuiltInLoader => listed.chain([beside, bare]).collect(),
    }
}

fn is_own(launch: Launch, runtime: &Runtime, back_end: &Library) -> bool {
    launch.sysroot.is_same_file(&back_end.path, runtime.library.directory().join(name_of(&back_end.path)))
}

/// A back end from another release's directory, where the runtime has its own.
fn foreign(launch: Launch, runtime: &Runtime, back_end: &Library, is_forced: bool) -> Option<Fault> {
    let own = runtime.library.directory().join(name_of(&back_end.path));
    if !launch.sysroot.exists(&own) || is_own(launch, runtime, back_end) {
        return None;
    }
    let series = [&own, &back_end.path].map(|path| release_of(launch.sysroot, path).map(|release| release.series()));
    let is_foreign = match series {
        [Some(own), Some(other)] => own != other,
        // Somebody who names an adapter of their own making means it.
        _ if back_end.reason == Reason::Named && is_forced => false,
        _ => launch.sysroot.bytes(&own) != launch.sysroot.bytes(&back_end.path),
    };
    let variable = if is_forced { FORCE_LOAD } else { SEARCH_PATH };
    let is_listed = is_forced
        || paths_in(launch.environment, SEARCH_PATH)
            .any(|path| launch.sysroot.is_same_file(path, back_end.directory()));
    let message = |found: String| {
        let (runtime, own) = (title(launch, &runtime.library), directory_of(&own).display());
        format!("{runtime} gets a back end of another release, {found}, in place of its own in {own}")
    };
    is_foreign.then(|| match is_listed {
        true => Fault::new(
            &SHADOWED_RUNTIME,
            variable,
            message(format!("{} (found by {variable})", back_end.path.display())),
        )
        .changes([Change::new(Action::Remove, SEARCH_PATH, back_end.directory())].into_iter().filter(|_| !is_forced))
        .changes([Change::unset(variable)]),
        false => {
            // A back end found beside another release's loader is there because that loader is.
            let cause = back_end.chain().find(|library| library.reason != Reason::Named).unwrap_or(back_end);
            let better = runtime.library.directory().join(name_of(&cause.path));
            libraries::shadowed(
                &cause.path,
                &cause.reason,
                &better,
                message(picked(launch, &back_end.path, &cause.reason)),
            )
        }
    })
}

/// A back end whose file is nowhere that the runtime looks. With no kind, all of them.
pub(super) fn not_found(launch: Launch, process: &Process, runtime: &Runtime, kind: Option<BackEnd>) -> Fault {
    let is_usual = |known: BackEnd| matches!(known, BackEnd::OpenCl | BackEnd::LevelZero | BackEnd::Host);
    let files =
        files(runtime.design).into_iter().filter(|(known, _)| kind.map_or(is_usual(*known), |kind| kind == *known));
    let files: Vec<String> = files.map(|(_, file)| file).collect();
    let names = crate::finding::listed(files.iter().map(|file| format!("`{file}`")));
    let what = if kind.is_some() { "lacks a back end" } else { "finds no back end" };
    let message = format!(
        "{} in {} {what}: it looks in vain for {names}",
        title(launch, &runtime.library),
        runtime.library.directory().display()
    );
    let copy = files.iter().find_map(|file| launch.copies(process, file, &runtime.library).into_iter().next());
    let advice = match runtime.has_adapters() {
        true => libraries::package_advice(UR_LOADER),
        false => {
            format!("install the runtime again, or copy its back ends to {}", runtime.library.directory().display())
        }
    };
    Fault::new(&RUNTIME_LIBRARY_NOT_FOUND, "", message)
        .notes(copy.iter().map(|copy| format!("there is one in {}", directory_of(copy).display())))
        .changes(copy.iter().map(|copy| Change::new(Action::PutLast, super::cure::LIBRARY_PATH, directory_of(copy))))
        .advice(advice)
}
