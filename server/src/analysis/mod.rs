//! Runs the source layers over a project, with caches. Paths are absolute and normalised.
//!
//! Each file is analysed by itself: its functions are the entry points, and a header borrows the
//! context of one file that includes it.

mod configuration;
mod contributors;
mod declarations;
mod files;
mod graph;
mod includes;
mod job;
mod linking;
mod options;
mod pass;
mod report;
mod summary;
mod units;
mod words;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub use files::{is_source_file, source_files};
pub use options::{CompileFlags, Options};
pub use report::{Declaration, Report, Spot, Statistics};

pub use crate::cpp::is_balanced;
use crate::finding;
use crate::source::SourceFile;

/// Safe to share between threads. New options need a new analyzer.
pub struct Analyzer {
    root: PathBuf,
    options: Options,
    files: files::Files,
    index: includes::Index,
    graph: graph::Graph,
    units: units::Units,
}

impl Analyzer {
    /// Reads nothing yet.
    pub fn new(root: PathBuf, options: Options) -> Self {
        let (files, index, graph, units) = Default::default();
        Self { root, options, files, index, graph, units }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Gives a file the text of an editor's buffer, or with `None` goes back to the disk.
    pub fn set_text(&self, path: &Path, text: Option<String>) {
        if text.is_none() {
            self.units.pin(path, Vec::new());
        }
        let is_edit = text.is_some() && self.files.is_open(path);
        self.files.set_buffer(path, text);
        if is_edit {
            self.files.forget(path);
            self.rescan(path);
        } else {
            self.file_changed(path);
        }
    }

    /// Forgets what was read of a file that was changed, made or deleted on disk.
    pub fn file_changed(&self, path: &Path) {
        self.files.forget(path);
        if self.index.is_stale_for(path, self.files.exists(path)) {
            self.index.clear();
            self.graph.clear();
            self.units.clear();
        } else {
            self.rescan(path);
        }
    }

    pub fn source(&self, path: &Path) -> io::Result<Arc<SourceFile>> {
        self.files.source(path)
    }

    /// All findings in these files, from them and their contributors, in parallel.
    /// `progress` is told how many files are done, and of how many.
    pub fn check(&self, paths: &[PathBuf], progress: &(dyn Fn(usize, usize) + Sync)) -> Report {
        if paths.len() > 1 {
            // If the pool is already running, each analysis maps a stack of its own.
            let _ = rayon::ThreadPoolBuilder::new().stack_size(pass::STACK_BYTES).build_global();
        }
        let others = self.contributors(paths);
        let (done, total) = (AtomicUsize::new(0), paths.len() + others.len());
        let analyze = |path: &PathBuf| {
            let report = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.analyze(path)));
            let report = Report {
                dependencies: Vec::new(),
                ..report.unwrap_or_else(|_| job::failed(path, "the analyser met an internal error"))
            };
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);
            report
        };
        let mut report = match paths {
            [only] => analyze(only),
            _ => paths.par_iter().map(analyze).reduce(Report::default, Report::joined),
        };
        if !others.is_empty() {
            let Report { findings, insight, .. } =
                others.par_iter().map(analyze).reduce(Report::default, Report::joined);
            report = report.joined(Report { findings, insight, ..Report::default() });
        }
        let wanted: FxHashSet<&Path> = paths.iter().map(PathBuf::as_path).collect();
        report
            .findings
            .retain(|finding| finding.location.as_ref().is_none_or(|location| wanted.contains(location.path())));
        report.findings = finding::merge(report.findings);
        report.settled()
    }
}
