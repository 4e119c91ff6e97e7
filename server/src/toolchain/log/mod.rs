//! Turns the output of a build or a run into symptoms, as a stream. Reads no file, and knows no cause.

mod diagnostics;
mod failures;
mod lines;
mod linker;
mod progress;
mod reader;
mod runtime;
mod shell;
mod symptom;

use std::collections::{BTreeSet, VecDeque};
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Arc;

pub use shell::{VARIABLES, transcript_end, transcript_start};
pub use symptom::{Diagnostic, Failure, Job, OffloadTool, Place, Reporter, Seen, Symptom, Undefined, Variables};

use super::command::Command;

/// What one capture of output shows. Its size does not grow with the output.
#[derive(Clone, Debug, Default)]
pub struct Log {
    pub(super) symptoms: Vec<Seen<Symptom>>,
    pub(super) diagnostics: Vec<Seen<Diagnostic>>,
    pub(super) jobs: Vec<Job>,
    /// What `ldd` printed: each soname, and the path that it resolved to.
    pub(super) loaded: BTreeSet<(String, String)>,
    /// The definitions that `nm` printed.
    pub(super) listed_symbols: BTreeSet<String>,
    /// What `sycl-ls` printed.
    pub(super) devices: BTreeSet<String>,
    /// The C++ compiler as CMake reported it: its name and version, and its path.
    pub(super) compiler_id: Option<String>,
    pub(super) compiler_path: Option<String>,
    pub(super) mentions_computecpp: bool,
    /// The variables that were given to `cmake -D`, with their values.
    pub(super) cmake_arguments: Vec<(String, String)>,
    /// Paths that the user named along with it.
    pub(super) near: Vec<PathBuf>,
    /// The commands that were echoed, as far as they fit. They are only split when they are asked for.
    commands: VecDeque<Echoed>,
    /// The build tools and programs that were started, with their arguments.
    invocations: BTreeSet<String>,
    is_build: bool,
    failed: bool,
    built_targets: BTreeSet<String>,
    failed_targets: BTreeSet<String>,
}

#[derive(Clone, Debug)]
struct Echoed {
    number: usize,
    line: String,
    directory: Option<Arc<str>>,
}

impl Log {
    pub fn read(output: impl Read) -> io::Result<Self> {
        let (mut reader, mut powershell) = (reader::Reader::default(), lines::PowerShell::default());
        lines::for_each(output, |line| powershell.feed(line, |line| reader.read(line)))?;
        powershell.flush(|line| reader.read(line));
        Ok(reader.finish())
    }

    /// Says which part of a repository the output is about, for when it does not show that itself.
    pub fn near(mut self, paths: impl IntoIterator<Item = PathBuf>) -> Self {
        self.near.extend(paths);
        self
    }

    /// Whether a build tool, compiler or linker is seen at work. Empty or unrelated output is no build.
    pub fn is_build(&self) -> bool {
        self.is_build
    }

    /// Whether anything in it failed, be it a build or a run.
    pub fn failed(&self) -> bool {
        self.failed
    }

    /// Whether there is anything in it to explain.
    pub fn has_symptoms(&self) -> bool {
        !self.symptoms.is_empty() || !self.diagnostics.is_empty()
    }

    /// The targets that it shows to be built. A good build may name none, as when ninja has no work to do.
    pub fn built_targets(&self) -> &BTreeSet<String> {
        &self.built_targets
    }

    /// The targets that did not build, and the programs that did not run.
    pub fn failed_targets(&self) -> &BTreeSet<String> {
        &self.failed_targets
    }

    /// Whether this later output makes what `earlier` showed obsolete: it comes from the same command,
    /// or it builds the same targets again.
    pub fn supersedes(&self, earlier: &Self) -> bool {
        let tried = |target| self.built_targets.contains(target) || self.failed_targets.contains(target);
        let is_repeat = !earlier.invocations.is_empty() && earlier.invocations.is_subset(&self.invocations);
        is_repeat || self.is_build && earlier.failed_targets.iter().all(tried)
    }

    /// Whether a command that was typed names this program or script.
    pub(super) fn ran(&self, name: &str) -> bool {
        self.invocations.iter().flat_map(|command| command.split(' ')).any(|word| super::paths::file_name(word) == name)
    }

    /// The first so many commands that were echoed, the latest first.
    pub(super) fn commands(&self, count: usize) -> impl Iterator<Item = Command> {
        let echoed = self.commands.iter().rev().filter(move |echoed| echoed.number < count);
        echoed.filter_map(|echoed| Command::parse(&echoed.line, echoed.directory.as_deref()))
    }
}
