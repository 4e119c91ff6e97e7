//! All that can be learnt about one log: from its own commands, the build scripts, the build folder, the binaries
//! and the sources. Each is read when it is first asked for.

mod files;
mod link;
mod releases;
mod scope;
mod sources;

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use link::{Definition, Input, Link, Part};
pub use releases::Installation;
pub use sources::{Fit, fit};

use super::Log;
use super::command::Command;
use super::elf::Elf;
use super::generated::{self, Cache};
use super::loader::Sysroot;
use super::log::{Job, Seen, Symptom};
use super::paths;
use super::script::Script;
use crate::analysis::{Analyzer, Declaration, Report};

type Memo<Key, Value> = RefCell<FxHashMap<Key, Value>>;

pub struct Evidence<'a> {
    pub log: &'a Log,
    pub root: &'a Path,
    pub build_dir: Option<&'a Path>,
    pub sysroot: Sysroot,
    pub analyzer: &'a Analyzer,
    script: OnceCell<Script>,
    cache: OnceCell<Cache>,
    generated: OnceCell<Vec<Rc<Command>>>,
    producers: OnceCell<link::Producers>,
    project_files: OnceCell<Vec<PathBuf>>,
    sources: Memo<(String, Option<String>), Option<PathBuf>>,
    binaries: Memo<PathBuf, Rc<[Elf]>>,
    declarations: Memo<String, Rc<[Declaration]>>,
    reports: Memo<Vec<PathBuf>, Rc<Report>>,
}

impl<'a> Evidence<'a> {
    pub fn new(log: &'a Log, root: &'a Path, build_dir: Option<&'a Path>, analyzer: &'a Analyzer) -> Self {
        let (script, cache, generated, producers, project_files, sources, binaries, declarations, reports) =
            Default::default();
        let sysroot = Sysroot::host(root);
        Self {
            log,
            root,
            build_dir,
            sysroot,
            analyzer,
            script,
            cache,
            generated,
            producers,
            project_files,
            sources,
            binaries,
            declarations,
            reports,
        }
    }

    pub fn job<T>(&self, seen: &Seen<T>) -> &'a Job {
        &self.log.jobs[seen.job]
    }

    /// The symptoms that `pick` accepts, with what it made of each.
    pub fn symptoms<T>(&self, pick: impl Fn(&'a Symptom) -> Option<T>) -> Vec<(T, &'a Seen<Symptom>)> {
        self.log.symptoms.iter().filter_map(|seen| Some((pick(&seen.what)?, seen))).collect()
    }

    pub fn cache(&self) -> &Cache {
        self.cache.get_or_init(|| self.build_dir.map(Cache::read).unwrap_or_default())
    }

    /// The commands that the build folder holds.
    pub fn generated(&self) -> &[Rc<Command>] {
        let read = |folder| generated::commands(folder, self.cache()).into_iter().map(Rc::new).collect();
        self.generated.get_or_init(|| self.build_dir.map(read).unwrap_or_default())
    }

    /// The script that drove this build. Without one it is empty.
    pub fn script(&self) -> &Script {
        self.script.get_or_init(|| {
            let mut lines = self.log.symptoms.iter().map(|seen| &seen.line);
            let is_cmake = self.log.compiler_id.is_some() || lines.clone().any(|line| line.contains("CMakeFiles"));
            let is_make = !is_cmake && lines.any(|line| line.contains("*** ["))
                || !is_cmake && self.cache().get("CMAKE_HOME_DIRECTORY").is_none() && self.log.ran("make");
            let mut readers = [Script::read_cmake, Script::read_makefile];
            readers.rotate_left(usize::from(is_make));
            readers.iter().find_map(|read| read(self.root, self.analyzer)).unwrap_or_default()
        })
    }

    pub fn uses_computecpp(&self) -> bool {
        self.log.mentions_computecpp || self.script().package("ComputeCpp").is_some()
    }

    /// Whether the project is built with an implementation that has no `-fsycl`.
    pub fn uses_other_sycl(&self) -> bool {
        let packages = ["AdaptiveCpp", "hipSYCL", "OpenSYCL"].map(|name| self.script().package(name).is_some());
        let has_fsycl = || self.script().written_words().any(|word| word.text == "-fsycl");
        self.uses_computecpp() || packages.contains(&true) && !has_fsycl()
    }

    /// The C++ compiler that CMake chose.
    pub fn compiler(&self) -> Option<&str> {
        self.log.compiler_path.as_deref().or_else(|| self.cache().get("CMAKE_CXX_COMPILER"))
    }

    /// An archive gives its members. Anything that is not ELF gives nothing.
    pub fn binaries(&self, path: &Path) -> Rc<[Elf]> {
        let mut binaries = self.binaries.borrow_mut();
        binaries.entry(path.into()).or_insert_with(|| Elf::read_all(path).unwrap_or_default().into()).clone()
    }

    /// A path for a message: from the project's root if it lies there.
    pub fn shown(&self, path: &Path) -> String {
        path.strip_prefix(self.root).unwrap_or(path).to_string_lossy().replace('\\', "/")
    }
}

/// What a message calls an object or a library: `main.cpp.o`, or `libgrid.a` for `build/libgrid.a(grid.o)`.
pub fn user_name(user: &str) -> &str {
    paths::file_name(container(user))
}

/// The file that holds an object: its archive, or itself.
pub fn container(user: &str) -> &str {
    let archive = user.strip_suffix(')').and_then(|user| user.rsplit_once('(')).map(|(archive, _)| archive);
    archive.map_or(user, |archive| archive.split('[').next().unwrap_or(archive))
}
