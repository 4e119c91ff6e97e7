//! Where a copy of a library may lie that the loader did not take.

use std::path::{Path, PathBuf};

use super::Launch;
use super::file_names::{directory_of, name_of};
use super::runtime::{is_runtime, release_in_path, release_of};
use crate::finding::distinct;
use crate::toolchain::loader::{Environment, Library, Process, Sysroot};

/// The variables that `setvars.sh` sets, and that lead to a toolkit.
pub(super) const TOOLKIT_VARIABLES: [&str; 7] =
    ["PATH", "CPATH", "LIBRARY_PATH", "LD_LIBRARY_PATH", "CMAKE_CXX_COMPILER", "OCL_ICD_VENDORS", "OCL_ICD_FILENAMES"];
pub(super) const PREFIX_VARIABLES: [&str; 2] = ["VIRTUAL_ENV", "CONDA_PREFIX"];

/// The library directories of the installations on a machine.
pub(super) struct Places {
    /// The active prefixes, then each toolkit's components with the newest first, then other vendors' libraries.
    pub directories: Vec<PathBuf>,
    /// Those of the user's other environments. Only a runtime is worth taking from one, as it brings its own stack.
    environments: Vec<PathBuf>,
    toolkits: Vec<PathBuf>,
}

impl Places {
    pub fn find(sysroot: &Sysroot, environment: &Environment, targets: &[PathBuf]) -> Self {
        let entries = TOOLKIT_VARIABLES.iter().flat_map(|variable| environment.list(variable));
        let paths: Vec<PathBuf> =
            entries.map(PathBuf::from).chain(targets.iter().cloned()).map(|path| sysroot.absolute(path)).collect();
        let above =
            paths.iter().flat_map(|path| path.ancestors()).filter(|part| part.ends_with("compiler")).map(directory_of);
        let homes = targets.iter().flat_map(|target| target.ancestors()).chain(environment.get("HOME").map(Path::new));
        let toolkits = above
            .chain(environment.get("ONEAPI_ROOT").map(Path::new))
            .map(PathBuf::from)
            .chain(homes.chain([Path::new("/opt")]).map(|home| home.join("intel/oneapi")))
            .filter(|toolkit| sysroot.is_directory(toolkit.join("compiler")));
        let toolkits = distinct(toolkits.map(|toolkit| sysroot.absolute(toolkit)));

        let prefixes = PREFIX_VARIABLES.iter().filter_map(|variable| environment.get(variable));
        let mut directories: Vec<PathBuf> = prefixes.map(|prefix| sysroot.absolute(prefix).join("lib")).collect();
        directories.extend(toolkits.iter().flat_map(|toolkit| component_directories(sysroot, toolkit)));
        for (parent, start, lib) in [("/opt", "rocm", "lib"), ("/usr/local", "cuda", "lib64")] {
            let names = sysroot.names(parent).into_iter().filter(|name| name.starts_with(start));
            directories.extend(names.map(|name| Path::new(parent).join(name).join(lib)));
        }
        directories.extend(["/usr/local/lib", "/usr/local/lib64", "/usr/lib/wsl/lib"].map(PathBuf::from));
        directories.retain(|directory| sysroot.exists(directory));
        let registry =
            environment.get("HOME").and_then(|home| sysroot.text(Path::new(home).join(".conda/environments.txt")));
        let on_path = environment
            .list("PATH")
            .map(|bin| directory_of(Path::new(bin)))
            .filter(|prefix| is_prefix(sysroot, prefix));
        let prefixes = on_path.chain(registry.iter().flat_map(|registry| registry.lines()).map(Path::new));
        let environments = prefixes.filter(|prefix| prefix.is_absolute()).map(|prefix| prefix.join("lib")).collect();
        Self { directories, environments, toolkits }
    }

    /// The `setvars.sh` that would put a file on the search path. It loads only the newest compiler.
    pub fn script_for(&self, sysroot: &Sysroot, file: &Path) -> Option<PathBuf> {
        let toolkit = self.toolkits.iter().find(|toolkit| file.starts_with(toolkit))?;
        let newest =
            self.directories.iter().filter(|lib| lib.starts_with(toolkit)).filter_map(|lib| release_in_path(lib)).max();
        let is_loaded = release_in_path(file).is_none_or(|release| Some(release) == newest);
        Some(toolkit.join("setvars.sh")).filter(|script| is_loaded && sysroot.exists(script))
    }
}

fn component_directories(sysroot: &Sysroot, toolkit: &Path) -> Vec<PathBuf> {
    const LAYOUTS: [&str; 6] =
        ["lib", "linux/lib", "linux/lib/x64", "linux/compiler/lib/intel64_lin", "lib/intel64/gcc4.8", "lib/intel64"];
    let numbers = |name: &str| name.split('.').map_while(|number| number.parse().ok()).collect::<Vec<u32>>();
    let mut directories = Vec::new();
    for component in sysroot.names(toolkit).into_iter().filter(|name| numbers(name).is_empty()) {
        let component = toolkit.join(component);
        let mut versions = sysroot.names(&component);
        versions.retain(|version| !numbers(version).is_empty());
        versions.sort_by_key(|version| std::cmp::Reverse(numbers(version)));
        directories.extend(versions.iter().flat_map(|version| LAYOUTS.map(|lib| component.join(version).join(lib))));
    }
    directories
}

impl Launch<'_> {
    /// The usable copies of a library: those of the requester's own release first, then the nearest.
    pub(super) fn copies(self, process: &Process, name: &str, requester: &Library) -> Vec<PathBuf> {
        let on_path = process.candidates(name, requester).map(|(path, _)| path);
        let in_prefix = self.root.prefix.iter().flat_map(|prefix| prefix.files_named(name)).cloned();
        let environments = self.machine.places.environments.iter().filter(|_| is_runtime(name)).cloned();
        let elsewhere =
            self.directories(process, requester).into_iter().chain(environments).map(|directory| directory.join(name));
        let mut copies: Vec<PathBuf> = on_path.chain(in_prefix).chain(elsewhere).collect();
        copies.retain(|copy| {
            !is_stub(self.sysroot, copy)
                && self.sysroot.elf(copy).is_ok_and(|elf| elf.architecture == process.architecture())
        });
        let mut seen = rustc_hash::FxHashSet::default();
        copies.retain(|copy| seen.insert(self.sysroot.real_path(copy)));
        if copies.len() > 1 {
            let series = |path: &Path| release_of(self.sysroot, path).map(|release| release.series());
            let wanted = requester.chain().find_map(|library| series(&library.path));
            copies.sort_by_cached_key(|copy| wanted.is_none() || series(copy) != wanted);
        }
        copies
    }

    /// The files of the same library under other sonames, one for each directory and soname.
    pub(super) fn other_sonames(self, process: &Process, name: &str, requester: &Library) -> Vec<PathBuf> {
        let Some((stem, _)) = name.split_once(".so.") else { return Vec::new() };
        let is_other = |file: &str| {
            let number = file.strip_prefix(stem).and_then(|rest| rest.strip_prefix(".so."));
            file != name && number.is_some_and(|number| number.parse::<u32>().is_ok())
        };
        let in_directory = |directory: PathBuf| {
            let names = self.sysroot.names(&directory).into_iter().filter(|file| is_other(file));
            names.map(move |file| directory.join(file))
        };
        let directories =
            distinct(self.directories(process, requester).iter().filter_map(|path| self.sysroot.real_path(path)));
        directories.into_iter().flat_map(in_directory).collect()
    }

    fn directories(self, process: &Process, requester: &Library) -> Vec<PathBuf> {
        let mut directories: Vec<PathBuf> = process.search_path(requester).into_iter().map(|(path, _)| path).collect();
        directories.extend(requester.chain().map(|library| library.directory().into()));
        let holders = requester.chain().flat_map(|library| library.directory().ancestors().enumerate());
        let prefixes = holders.filter(|(depth, holder)| *depth <= 1 || is_prefix(self.sysroot, holder));
        directories.extend(prefixes.map(|(_, prefix)| prefix.join("lib")));
        directories.extend(self.root.prefix.iter().map(|prefix| prefix.path.join("lib")));
        directories.extend(self.machine.places.directories.iter().cloned());
        directories
    }
}

pub(super) fn is_prefix(sysroot: &Sysroot, directory: &Path) -> bool {
    ["pyvenv.cfg", "conda-meta"].iter().any(|mark| sysroot.exists(directory.join(mark)))
}

/// CUDA's `stubs` hold libraries to link against, which drive nothing.
pub(super) fn is_stub(sysroot: &Sysroot, file: &Path) -> bool {
    sysroot.real_path(file).is_some_and(|real| name_of(directory_of(&real)) == "stubs")
}
