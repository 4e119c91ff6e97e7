//! The shared libraries of a virtual environment, a conda environment or a toolkit.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::file_names::{directory_of, name_of};
use super::runtime::is_runtime;
use crate::toolchain::elf::Kind;
use crate::toolchain::loader::Sysroot;

const MAX_DEPTH: usize = 24;

pub(super) struct Prefix {
    pub path: PathBuf,
    /// By file name, the least deep first.
    files: FxHashMap<String, Vec<PathBuf>>,
}

impl Prefix {
    pub fn read(sysroot: &Sysroot, path: PathBuf) -> Self {
        let mut found =
            sysroot.host_path(&path).map(|outside| shared_libraries(&outside, &path, 0)).unwrap_or_default();
        found.sort_by_cached_key(|file| (file.components().count(), file.clone()));
        let mut files: FxHashMap<String, Vec<PathBuf>> = FxHashMap::default();
        for file in found {
            files.entry(name_of(&file).into()).or_default().push(file);
        }
        Self { path, files }
    }

    pub fn files_named(&self, name: &str) -> &[PathBuf] {
        self.files.get(name).map_or(&[], Vec::as_slice)
    }

    /// The outermost libraries that need a SYCL runtime, themselves or through others in the prefix.
    pub fn users(&self, sysroot: &Sysroot) -> Vec<PathBuf> {
        let files =
            self.files.par_iter().filter(|(name, _)| !is_part_of_runtime(name)).flat_map_iter(|(_, files)| files);
        let mut libraries: Vec<_> = files.filter_map(|file| Some((file, sysroot.elf(file).ok()?))).collect();
        libraries.retain(|(_, elf)| elf.kind == Kind::SharedLibrary && elf.architecture.is_64_bit);
        libraries.sort_by_key(|(file, elf)| (elf.soname.as_deref() != Some(name_of(file)), *file));

        let mut needed_by: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (index, (_, elf)) in libraries.iter().enumerate() {
            elf.needed.iter().for_each(|name| needed_by.entry(name).or_default().push(index));
        }
        let mut pending: Vec<&str> = needed_by.keys().copied().filter(|name| is_runtime(name)).collect();
        let mut users = std::collections::BTreeSet::new();
        while let Some(name) = pending.pop() {
            for &index in needed_by.get(name).into_iter().flatten().filter(|&&index| users.insert(index)) {
                pending.push(name_of(libraries[index].0));
            }
        }
        // One that another needs is loaded by that other, with its run path, and may well fail alone.
        let is_inner = |index: &usize| {
            let (file, elf) = &libraries[*index];
            let name = elf.soname.as_deref().unwrap_or(name_of(file));
            needed_by.contains_key(name) && self.files_named(name).len() == 1
        };
        if !users.iter().all(is_inner) {
            users.retain(|index| !is_inner(index));
        }
        // Wheels hold a copy under each name that would be a link.
        let mut seen = FxHashSet::default();
        let users = users.into_iter().map(|index| &libraries[index]);
        let users = users
            .filter(|(file, elf)| seen.insert((directory_of(file), elf.soname.as_deref().unwrap_or(name_of(file)))));
        let mut users: Vec<PathBuf> = users.map(|(file, _)| (*file).clone()).collect();
        users.sort();
        users
    }

    /// The runtimes that lie least deep in it.
    pub fn runtimes(&self) -> Vec<PathBuf> {
        let names = self.files.iter().filter(|(name, _)| is_runtime(name) && !name.contains("preview"));
        let mut runtimes: Vec<PathBuf> = names.flat_map(|(_, files)| files.clone()).collect();
        let least = runtimes.iter().map(|file| file.components().count()).min();
        runtimes.retain(|file| Some(file.components().count()) == least);
        runtimes.sort();
        runtimes
    }
}

/// Back ends and optional tools come with the runtime, and no user imports them.
fn is_part_of_runtime(name: &str) -> bool {
    const STARTS: [&str; 11] = [
        "libsycl.so",
        "libsycl-",
        "libsycl_ur_",
        "libsycl_pi_",
        "libpi_",
        "libur_",
        "libpstloffload",
        "libomptarget",
        "libacpp-",
        "libhipSYCL-",
        "librt-backend-",
    ];
    STARTS.iter().any(|start| name.starts_with(start))
}

/// Links to directories are not followed, so the walk ends and stays inside an image.
fn shared_libraries(outside: &Path, inside: &Path, depth: usize) -> Vec<PathBuf> {
    let (mut files, mut directories) = (Vec::new(), Vec::new());
    for entry in fs::read_dir(outside).into_iter().flatten().flatten() {
        let Ok(name) = entry.file_name().into_string() else { continue };
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            directories.extend((depth < MAX_DEPTH && may_hold_libraries(&name, depth)).then_some(name));
        } else if is_library_name(&name) {
            files.push(inside.join(name));
        }
    }
    let below = directories
        .par_iter()
        .flat_map_iter(|name| shared_libraries(&outside.join(name), &inside.join(name), depth + 1));
    files.par_extend(below);
    files
}

fn may_hold_libraries(directory: &str, depth: usize) -> bool {
    // A base conda installation holds other environments, and a cache of every package that it ever installed.
    let is_foreign = depth == 0 && matches!(directory, "envs" | "pkgs" | "conda-meta" | "share" | "proc" | "sys");
    let is_unused = matches!(directory, "__pycache__" | "include" | "sysroot" | "stubs" | ".git" | "node_modules");
    !is_foreign && !is_unused && !directory.ends_with(".dist-info")
}

fn is_library_name(name: &str) -> bool {
    name.trim_end_matches(|character: char| character.is_ascii_digit() || character == '.').ends_with(".so")
}
