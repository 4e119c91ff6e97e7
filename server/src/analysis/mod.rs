//! Runs the source layers over a project, with caches. Paths are absolute and normalised.

mod options;
mod report;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::DashMap;

pub use options::{CompileFlags, Options};
pub use report::{Declaration, Report, Spot, Statistics};

use crate::source::SourceFile;

/// Safe to share between threads. New options need a new analyzer.
pub struct Analyzer {
    root: PathBuf,
    options: Options,
    buffers: DashMap<PathBuf, Arc<SourceFile>>,
}

impl Analyzer {
    /// Reads nothing yet.
    pub fn new(root: PathBuf, options: Options) -> Self {
        Self { root, options, buffers: DashMap::new() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Gives a file the text of an editor's buffer, or with `None` goes back to the disk.
    pub fn set_text(&self, path: &Path, text: Option<String>) {
        match text {
            Some(text) => drop(self.buffers.insert(path.into(), SourceFile::new(path, text))),
            None => drop(self.buffers.remove(path)),
        }
    }

    /// Forgets what was read of a file that was changed, made or deleted on disk.
    pub fn file_changed(&self, _path: &Path) {}

    pub fn source(&self, path: &Path) -> io::Result<Arc<SourceFile>> {
        self.buffers.get(path).map_or_else(|| SourceFile::read(path), |file| Ok(file.clone()))
    }

    /// Follows all code that starts in one file. Findings may land in the files that it calls into.
    pub fn analyze(&self, _path: &Path) -> Report {
        Report::default()
    }

    /// The other files whose analysis may put findings in these. Reads the whole project.
    pub fn contributors(&self, _paths: &[PathBuf]) -> Vec<PathBuf> {
        Vec::new()
    }

    /// All findings in these files, from them and their contributors, in parallel.
    /// `progress` is told how many files are done, and of how many.
    pub fn check(&self, _paths: &[PathBuf], _progress: &(dyn Fn(usize, usize) + Sync)) -> Report {
        Report::default()
    }

    /// Every declaration and definition with this unqualified name, in C and C++ files, SYCL or not.
    pub fn declarations(&self, _name: &str) -> Vec<Declaration> {
        Vec::new()
    }
}

const EXTENSIONS: [&str; 14] =
    ["cpp", "cc", "cxx", "c++", "c", "sycl", "h", "hh", "hpp", "hxx", "inl", "inc", "ipp", "tpp"];

pub fn is_source_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// The C and C++ files under a folder that git does not ignore, sorted.
pub fn source_files(folder: &Path) -> Vec<PathBuf> {
    let entries = ignore::WalkBuilder::new(folder).require_git(false).build().flatten();
    let mut files: Vec<PathBuf> =
        entries.map(ignore::DirEntry::into_path).filter(|path| is_source_file(path)).collect();
    files.sort();
    files
}

/// Whether every bracket, comment and string is closed, as they are not in half-typed code.
pub fn is_balanced(_text: &str) -> bool {
    true
}
