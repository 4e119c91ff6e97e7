//! Finds the file that an `#include` names, with the build's search paths or without any.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::files::PathMap;
use super::{Analyzer, source_files};
use crate::source::normalize;
use crate::sycl::api;

#[derive(Default)]
pub(super) struct Index {
    listing: Mutex<Option<Arc<Listing>>>,
    /// By the includer's folder, the name, and the identity of the search paths.
    resolved: DashMap<(OsString, String, u64), Option<Arc<Path>>, FxBuildHasher>,
    real_folders: PathMap<PathBuf>,
}

pub(super) struct Listing {
    pub files: Vec<PathBuf>,
    by_name: FxHashMap<OsString, Vec<usize>>,
}

impl Listing {
    pub fn under(&self, folder: &Path) -> &[PathBuf] {
        let from = &self.files[self.files.partition_point(|file| file.as_path() < folder)..];
        &from[..from.partition_point(|file| file.starts_with(folder))]
    }
}

impl Index {
    /// Whether a file came or went, so that an include may now resolve otherwise.
    pub fn is_stale_for(&self, path: &Path, exists: bool) -> bool {
        let listed = self
            .listing
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .as_ref()
            .map(|it| it.files.binary_search_by(|it| it.as_path().cmp(path)).is_ok());
        let may_resolve_otherwise = || {
            let names_it = |name: &str| Path::new(name).file_name() == path.file_name();
            self.resolved
                .iter()
                .any(|entry| names_it(&entry.key().1) && (entry.value().as_deref() == Some(path)) != exists)
        };
        listed.map_or_else(may_resolve_otherwise, |listed| {
            listed != exists && (path.exists() || listed || may_resolve_otherwise())
        })
    }

    pub fn clear(&self) {
        *self.listing.lock().unwrap_or_else(PoisonError::into_inner) = None;
        self.resolved.clear();
        self.real_folders.clear();
    }
}

impl Analyzer {
    pub(super) fn listing(&self) -> Arc<Listing> {
        let mut listing = self.index.listing.lock().unwrap_or_else(PoisonError::into_inner);
        let list = || {
            let files = source_files(&self.root);
            let mut by_name: FxHashMap<OsString, Vec<usize>> = FxHashMap::default();
            files.iter().enumerate().for_each(|(index, file)| {
                by_name.entry(file.file_name().unwrap_or_default().into()).or_default().push(index)
            });
            Arc::new(Listing { files, by_name })
        };
        listing.get_or_insert_with(list).clone()
    }

    pub(super) fn resolve_include(
        &self,
        includer: &Path,
        name: &str,
        is_angled: bool,
        paths: &super::configuration::SearchPaths,
    ) -> Option<Arc<Path>> {
        if is_angled && api::is_library_header(name) && (name.contains('.') || !name.contains('/')) {
            return None;
        }
        let folder = includer.parent()?;
        let key = (folder.as_os_str().to_owned(), name.to_owned(), paths.identity ^ u64::from(is_angled));
        if let Some(known) = self.index.resolved.get(&key) {
            return known.clone();
        }
        let name = name.replace('\\', "/");
        let found = self.search(folder, &name, is_angled, &paths.folders);
        let found = found.map(|path| if name.contains('/') { self.without_links(folder, path) } else { path }.into());
        self.index.resolved.insert(key, found.clone());
        found
    }

    /// Through a linked folder, one file has many paths, and through a cycle of links no end of them.
    fn without_links(&self, includer: &Path, path: PathBuf) -> PathBuf {
        let real = |folder: &Path| {
            let resolve = || dunce::canonicalize(folder).unwrap_or_else(|_| folder.into());
            self.index.real_folders.entry(folder.into()).or_insert_with(resolve).clone()
        };
        let (Some(folder), Some(name)) = (path.parent().map(real), path.file_name()) else { return path };
        let root = real(&self.root);
        match folder.strip_prefix(&root) {
            Ok(inside) => self.root.join(inside).join(name),
            Err(_) if real(includer).starts_with(&root) => path,
            Err(_) => folder.join(name),
        }
    }

    fn search(&self, folder: &Path, name: &str, is_angled: bool, paths: &[PathBuf]) -> Option<PathBuf> {
        let within = |folder: &Path| Some(normalize(&folder.join(name))).filter(|path| self.files.exists(path));
        let stated =
            (!is_angled).then_some(folder).into_iter().chain(paths.iter().map(PathBuf::as_path)).find_map(within);
        // The SYCL library is known from a table, even where the search paths lead to it.
        if let Some(found) = stated {
            return (!api::is_sycl_header(name) || found.starts_with(&self.root)).then_some(found);
        }
        if api::is_library_header(name) {
            return None;
        }
        let mut ancestors = folder.ancestors().take_while(|ancestor| ancestor.starts_with(&self.root));
        ancestors
            .find_map(|ancestor| within(ancestor).or_else(|| within(&ancestor.join("include"))))
            .or_else(|| self.search_project(folder, name))
    }

    /// The project's file whose path ends in the name and lies clearly nearest to the includer.
    fn search_project(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let (listing, name) = (self.listing(), Path::new(name));
        let candidates = listing.by_name.get(name.file_name()?)?.iter().map(|&index| &listing.files[index]);
        let mut ranked: Vec<(usize, &PathBuf)> =
            candidates.filter(|file| file.ends_with(name)).map(|file| (nearness(folder, file), file)).collect();
        ranked.sort_unstable_by(|one, other| other.cmp(one));
        match ranked[..] {
            [(_, only)] => Some(only.clone()),
            [(best, file), (next, _), ..] if best > next => Some(file.clone()),
            _ => None,
        }
    }
}

/// Twice the number of folders that two paths share, plus one if the next are twins such as `fft-sycl` and `fft-cuda`.
pub(super) fn nearness(one: &Path, other: &Path) -> usize {
    let shared = one.iter().zip(other).take_while(|(one, other)| one == other).count();
    let stem = |path: &Path| Some(path.iter().nth(shared)?.to_str()?.rsplit_once(['-', '_'])?.0.to_owned());
    2 * shared + usize::from(stem(one).is_some() && stem(one) == stem(other))
}
