//! The order in which directories are searched, as in glibc's `_dl_map_object`.

use std::path::{Path, PathBuf};

use super::system::{self, SystemList};
use super::{Library, Process, Reason};
use crate::toolchain::elf::Kind;

impl Process<'_> {
    /// Every file of that name on the requester's search path, in the loader's order, whatever it holds.
    pub fn candidates(&self, name: &str, requester: &Library) -> impl Iterator<Item = (PathBuf, Reason)> {
        let is_path = name.contains('/');
        let named = is_path.then(|| (self.expand(name, requester), Reason::Named));
        let searched = (!is_path).then(|| {
            let own = self.own_directories(requester).into_iter();
            let own = own.flat_map(move |(directory, reason)| self.files_in(&directory, name, reason));
            own.chain(std::iter::once_with(move || self.system_files(name, requester)).flatten())
        });
        named.into_iter().chain(searched.into_iter().flatten()).filter(|(path, _)| self.sysroot.exists(path))
    }

    /// The directories that are searched for the requester, with those that the system's list is made from.
    pub fn search_path(&self, requester: &Library) -> Vec<(PathBuf, Reason)> {
        let configured = self.sysroot.configured_directories().iter().map(|path| (path.clone(), Reason::Cache));
        let defaults = system::default_directories(self.architecture()).into_iter();
        let defaults = defaults.map(|path| (path, Reason::SystemDirectory));
        self.own_directories(requester).into_iter().chain(configured).chain(defaults).collect()
    }

    /// The directories that come before the system's.
    fn own_directories(&self, requester: &Library) -> Vec<(PathBuf, Reason)> {
        let mut directories = Vec::new();
        let mut add = |list: Option<&str>, separators: &[char], owner: &Library, reason: Reason| {
            let entries = list.filter(|list| !list.is_empty()).into_iter().flat_map(|list| list.split(separators));
            directories.extend(entries.map(|entry| (self.expand(entry, owner), reason.clone())));
        };
        if requester.elf.runpath.is_none() {
            let mut owners: Vec<&Library> = Vec::new();
            for owner in requester.chain() {
                owners.push(owner);
                if owner.is_opened {
                    break;
                }
            }
            if self.root().elf.kind == Kind::Program && owners.iter().all(|owner| owner.path != self.root().path) {
                owners.push(self.root());
            }
            for owner in owners.into_iter().filter(|owner| owner.elf.runpath.is_none()) {
                add(owner.elf.rpath.as_deref(), &[':'], owner, Reason::Rpath(owner.path.clone()));
            }
        }
        add(self.library_path.as_deref(), &[':', ';'], self.root(), Reason::LibraryPath);
        add(requester.elf.runpath.as_deref(), &[':'], requester, Reason::Runpath(requester.path.clone()));
        directories
    }

    fn files_in(&self, directory: &Path, name: &str, reason: Reason) -> Vec<(PathBuf, Reason)> {
        if !self.sysroot.exists(directory) {
            return Vec::new();
        }
        let variants = directory.join("glibc-hwcaps");
        let levels = if self.sysroot.exists(&variants) { system::capability_levels(self.architecture()) } else { &[] };
        let directories = levels.iter().map(|level| variants.join(level)).chain([directory.into()]);
        directories.map(|directory| (directory.join(name), reason.clone())).collect()
    }

    fn system_files(&self, name: &str, requester: &Library) -> Vec<(PathBuf, Reason)> {
        let mut files: Vec<(PathBuf, Reason)> = match self.sysroot.system_list() {
            SystemList::Cache(cache) => {
                let levels = system::capability_levels(self.architecture());
                let rank = |path: &Path| match path
                    .parent()
                    .filter(|level| level.with_file_name("").ends_with("glibc-hwcaps"))
                {
                    Some(level) => levels.iter().position(|usable| level.ends_with(usable)),
                    None => Some(levels.len()),
                };
                let mut paths: Vec<_> =
                    cache.get(name).into_iter().flatten().filter(|path| rank(path).is_some()).collect();
                paths.sort_by_key(|path| rank(path));
                paths.into_iter().map(|path| (self.sysroot.absolute(path), Reason::Cache)).collect()
            }
            SystemList::Configured(directories) => {
                directories.iter().flat_map(|directory| self.files_in(directory, name, Reason::Cache)).collect()
            }
        };
        let defaults = system::default_directories(self.architecture());
        if requester.elf.skips_system_directories {
            files.retain(|(path, _)| !defaults.iter().any(|directory| path.starts_with(directory)));
        } else {
            files.extend(defaults.iter().flat_map(|directory| self.files_in(directory, name, Reason::SystemDirectory)));
        }
        files
    }

    /// Expands `$ORIGIN`, `$LIB` and `$PLATFORM`. An empty entry is the working directory.
    fn expand(&self, entry: &str, owner: &Library) -> PathBuf {
        let mut parts = entry.split('$');
        let mut expanded = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (token, rest) = match part.strip_prefix('{').and_then(|braced| braced.split_once('}')) {
                Some(braced) => braced,
                None => {
                    part.split_at(part.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(part.len()))
                }
            };
            expanded += &match token {
                "ORIGIN" => format!("{}{rest}", self.origin(owner).display()),
                "LIB" => system::library_directory(self.sysroot, self.architecture()).unwrap_or("lib".into()) + rest,
                "PLATFORM" => format!("{}{rest}", self.architecture().name().unwrap_or_default()),
                _ => format!("${part}"),
            };
        }
        self.sysroot.absolute(expanded)
    }

    /// The kernel follows the links to a program. The loader follows none to a library.
    fn origin(&self, owner: &Library) -> PathBuf {
        let real = self.sysroot.real_path(&owner.path).filter(|_| owner.elf.kind == Kind::Program);
        real.as_deref().and_then(Path::parent).unwrap_or(owner.directory()).into()
    }
}
