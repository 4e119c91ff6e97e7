use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fs, io};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::system::{self, SystemList};
use crate::source::{normalize, read_bytes};
use crate::toolchain::elf::{Architecture, Elf};

/// The kernel's own limit.
const MAX_LINKS: usize = 40;

/// The files of this machine, or of an unpacked image that no path or link can lead out of.
/// It remembers what it has read, so make a new one when files may have changed.
#[derive(Debug, Default)]
pub struct Sysroot {
    image: Option<PathBuf>,
    working_directory: PathBuf,
    real_paths: DashMap<PathBuf, Option<PathBuf>, FxBuildHasher>,
    binaries: DashMap<PathBuf, Arc<Elf>, FxBuildHasher>,
    system_list: OnceLock<SystemList>,
    configured_directories: OnceLock<Vec<PathBuf>>,
}

impl Sysroot {
    /// This machine. Relative entries of search paths start from `working_directory`.
    pub fn host(working_directory: impl Into<PathBuf>) -> Self {
        Self { working_directory: working_directory.into(), ..Self::default() }
    }

    pub fn image(directory: impl Into<PathBuf>) -> Self {
        Self { image: Some(directory.into()), ..Self::host("/") }
    }

    pub fn is_image(&self) -> bool {
        self.image.is_some()
    }

    /// Makes a path absolute and removes its `.` and `..`, following links only where a `..` comes after one.
    pub fn absolute(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = self.working_directory.join(path);
        let normal = normalize(&path);
        let Some(last) = path.ancestors().find(|part| part.ends_with("..")) else { return normal };
        match self.real_path(last) {
            Some(real) if self.real_path(normalize(last)).as_ref() != Some(&real) => {
                normalize(&real.join(path.strip_prefix(last).unwrap_or(&path)))
            }
            Some(_) => normal,
            // `missing/..` leads nowhere, and must go on doing so.
            None => path,
        }
    }

    /// The path with all its links followed, if it exists.
    pub fn real_path(&self, path: impl AsRef<Path>) -> Option<PathBuf> {
        self.resolve(&self.working_directory.join(path), &mut 0)
    }

    fn resolve(&self, path: &Path, links: &mut usize) -> Option<PathBuf> {
        if let Some(known) = self.real_paths.get(path) {
            return known.clone();
        }
        let is_outermost = *links == 0;
        let real = path.components().try_fold(PathBuf::new(), |mut real, component| match component {
            Component::CurDir => Some(real),
            Component::ParentDir => Some(real.parent().unwrap_or(&real).into()),
            Component::Normal(name) => self.step(&real, real.join(name), links),
            _ => {
                real.push(component);
                Some(real)
            }
        });
        if is_outermost || real.is_some() {
            self.real_paths.insert(path.into(), real.clone());
        }
        real
    }

    fn step(&self, directory: &Path, entry: PathBuf, links: &mut usize) -> Option<PathBuf> {
        if let Some(known) = self.real_paths.get(&entry) {
            return known.clone();
        }
        let outside = self.outside(&entry);
        let real = match fs::symlink_metadata(&outside) {
            Ok(metadata) if metadata.is_symlink() => {
                *links += 1;
                let target = fs::read_link(outside).ok().filter(|_| *links <= MAX_LINKS)?;
                Some(self.resolve(&directory.join(target), links)?)
            }
            Ok(_) => Some(entry.clone()),
            Err(_) => None,
        };
        self.real_paths.insert(entry, real.clone());
        real
    }

    fn outside(&self, real: &Path) -> PathBuf {
        self.image.as_ref().map_or_else(|| real.into(), |image| image.join(real.strip_prefix("/").unwrap_or(real)))
    }

    /// Where this process can open the file, if it exists.
    pub fn host_path(&self, path: impl AsRef<Path>) -> Option<PathBuf> {
        Some(self.outside(&self.real_path(path)?))
    }

    pub fn exists(&self, path: impl AsRef<Path>) -> bool {
        self.real_path(path).is_some()
    }

    pub fn is_directory(&self, path: impl AsRef<Path>) -> bool {
        self.host_path(path).is_some_and(|path| path.is_dir())
    }

    pub fn is_same_file(&self, one: impl AsRef<Path>, other: impl AsRef<Path>) -> bool {
        self.real_path(one).is_some_and(|one| Some(one) == self.real_path(other))
    }

    /// The names in a directory, sorted. A directory that cannot be read has none.
    pub fn names(&self, directory: impl AsRef<Path>) -> Vec<String> {
        let entries = self.host_path(directory).and_then(|path| fs::read_dir(path).ok()).into_iter().flatten();
        let mut names: Vec<String> = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
        names.sort();
        names
    }

    pub fn bytes(&self, path: impl AsRef<Path>) -> Option<Vec<u8>> {
        read_bytes(&self.host_path(path)?).ok()
    }

    pub fn text(&self, path: impl AsRef<Path>) -> Option<String> {
        Some(String::from_utf8_lossy(&self.bytes(path)?).into_owned())
    }

    /// All paths that lead to one file give the same `Arc`.
    pub fn elf(&self, path: impl AsRef<Path>) -> io::Result<Arc<Elf>> {
        let path = self.host_path(path).ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "no such file"))?;
        if let Some(known) = self.binaries.get(&path) {
            return Ok(known.clone());
        }
        let elf = Arc::new(Elf::read(&path)?);
        Ok(self.binaries.entry(path).or_insert(elf).clone())
    }

    /// The architectures that it has a C library for.
    pub fn architectures(&self) -> Vec<Architecture> {
        let has_libc = |architecture: &Architecture| system::library_directory(self, *architecture).is_some();
        Architecture::KNOWN.iter().map(|(architecture, _)| *architecture).filter(has_libc).collect()
    }

    /// The directories that a program of its main architecture searches without a run path or a variable.
    pub fn system_directories(&self) -> Vec<PathBuf> {
        let defaults = self.architectures().into_iter().take(1).flat_map(system::default_directories);
        self.configured_directories().iter().cloned().chain(defaults).collect()
    }

    pub(super) fn configured_directories(&self) -> &[PathBuf] {
        self.configured_directories.get_or_init(|| system::configured_directories(self))
    }

    pub(super) fn system_list(&self) -> &SystemList {
        self.system_list.get_or_init(|| SystemList::read(self))
    }
}
