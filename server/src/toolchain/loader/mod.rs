//! Works out from files alone what glibc's dynamic loader would load.
//!
//! Every path here is absolute and as seen from inside the [`Sysroot`].

mod process;
mod search;
mod sysroot;
mod system;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use process::Process;
pub use sysroot::Sysroot;

use super::elf::Elf;

/// A file that the loader picked.
#[derive(Clone, Debug)]
pub struct Library {
    /// The name that it was asked for by: a soname, or a path.
    pub name: String,
    /// Where it was found, with its links not followed.
    pub path: PathBuf,
    pub elf: Arc<Elf>,
    pub reason: Reason,
    /// The object that first asked for it, by DT_NEEDED or by `dlopen`.
    pub requester: Option<Arc<Library>>,
    /// Run paths are inherited along DT_NEEDED, and not through `dlopen`.
    pub is_opened: bool,
}

/// Why one copy of a library won.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The root of the process, or a name with a `/` in it.
    Named,
    Interpreter,
    /// `LD_PRELOAD`.
    Preload,
    /// `/etc/ld.so.preload`.
    SystemPreload,
    /// The RPATH of this object.
    Rpath(PathBuf),
    /// `LD_LIBRARY_PATH`.
    LibraryPath,
    /// The RUNPATH of this object.
    Runpath(PathBuf),
    /// `/etc/ld.so.cache`, or the directories of `/etc/ld.so.conf` where there is no cache.
    Cache,
    SystemDirectory,
}

/// Why a process does not start, or why `dlopen` fails.
#[derive(Clone, Debug)]
pub struct Failure {
    pub requester: Arc<Library>,
    /// The library that was asked for.
    pub name: String,
    pub problem: Problem,
}

#[derive(Clone, Debug)]
pub enum Problem {
    NotFound,
    /// The first file of that name is no shared library. The loader does not look further.
    Unloadable {
        path: PathBuf,
        reason: Reason,
        why: String,
    },
    MissingVersion {
        library: Arc<Library>,
        version: String,
    },
}

/// The variables that a process starts with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Environment(BTreeMap<String, String>);

impl Environment {
    pub fn current() -> Self {
        std::env::vars_os().map(|(name, value)| (name.display().to_string(), value.display().to_string())).collect()
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// The entries of a `:` list that are not empty.
    pub fn list(&self, name: &str) -> impl Iterator<Item = &str> {
        self.get(name).unwrap_or_default().split(':').filter(|entry| !entry.is_empty())
    }

    pub fn set(&mut self, name: &str, value: impl Into<String>) {
        self.0.insert(name.into(), value.into());
    }

    pub fn unset(&mut self, name: &str) {
        self.0.remove(name);
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}

impl<Name: Into<String>, Value: Into<String>> FromIterator<(Name, Value)> for Environment {
    fn from_iter<Pairs: IntoIterator<Item = (Name, Value)>>(pairs: Pairs) -> Self {
        Self(pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}

impl Library {
    pub fn directory(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// Its soname, or else the name of its file.
    pub fn soname(&self) -> &str {
        self.elf.soname.as_deref().or_else(|| self.path.file_name()?.to_str()).unwrap_or(&self.name)
    }

    /// Itself, then each object that led to it.
    pub fn chain(&self) -> impl Iterator<Item = &Library> {
        std::iter::successors(Some(self), |library| library.requester.as_deref())
    }
}
