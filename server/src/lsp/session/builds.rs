//! Build findings: from captured output, from log files, and from the build folder itself.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rayon::ThreadPool;
use tokio::sync::oneshot;

use super::{Session, View, pool};
use crate::finding::{self, Finding};
use crate::source::normalize;
use crate::toolchain::{Log, catalogue, last_output_path};
use crate::workspace::Workspace;

/// What `sycl-analyzer run` left longer ago than this, before the editor started, is taken to be history.
const LAST_RUN_LIFE: Duration = Duration::from_secs(3600);
const MAX_BUILDS: usize = 32;

pub enum Capture {
    /// All terminal output comes this way, whether or not it is from a build.
    Command {
        text: String,
        command: Option<String>,
        exit_code: Option<i64>,
        cwd: Option<PathBuf>,
    },
    File(PathBuf),
    /// That of the project at this root.
    BuildFolder(PathBuf),
}

#[derive(PartialEq)]
enum Source {
    /// The command line, and where it ran.
    Command(Option<(String, Option<PathBuf>)>),
    File(PathBuf),
    BuildFolder,
}

pub struct Build {
    root: PathBuf,
    source: Source,
    log: Log,
    /// Whether it is known to have ended well, or badly.
    succeeded: Option<bool>,
    pub findings: Vec<Finding>,
    /// The source findings that it explains better.
    pub replaced: Vec<Finding>,
}

pub struct Builds {
    all: Vec<Build>,
    /// Projects whose build folder is to be looked at.
    pub stale_roots: BTreeSet<PathBuf>,
    known_logs: BTreeSet<PathBuf>,
    /// One thread, so that captures stay in order.
    pool: ThreadPool,
    running: usize,
}

impl Builds {
    pub fn new() -> anyhow::Result<Self> {
        let (all, stale_roots, known_logs) = Default::default();
        Ok(Self { all, stale_roots, known_logs, pool: pool(1)?, running: 0 })
    }

    /// What a build folder shows is part of the explanation of any log, where it may have become an error.
    pub fn shown(&self) -> impl Iterator<Item = &Build> + Clone {
        let has_log = |root: &Path| self.all.iter().any(|it| it.root == root && it.source != Source::BuildFolder);
        self.all.iter().filter(move |build| build.source != Source::BuildFolder || !has_log(&build.root))
    }

    /// A build that we did not see may have replaced the binaries that a finding rests on.
    pub fn doubt_build_folders(&mut self) {
        let of_folders = self.all.iter().filter(|build| build.source == Source::BuildFolder);
        self.stale_roots.extend(of_folders.map(|build| build.root.clone()));
    }

    pub fn is_idle(&self) -> bool {
        self.running == 0 && self.stale_roots.is_empty()
    }
}

impl Session {
    /// The answer is the number of findings.
    pub fn explain(&mut self, capture: Capture) -> oneshot::Receiver<Result<usize, String>> {
        let (sender, answer) = oneshot::channel();
        for folder in self.projects.folders.clone() {
            self.ensure_project(&self.projects.root_for(&folder));
        }
        let near = match &capture {
            Capture::Command { cwd, .. } => cwd.as_ref(),
            Capture::File(path) | Capture::BuildFolder(path) => Some(path),
        };
        let mut places = near.into_iter().chain(&self.projects.folders);
        let workspace = places.find_map(|place| self.projects.of(place)).or_else(|| self.projects.all().next());
        let Some(workspace) = workspace.cloned() else {
            let is_file = matches!(capture, Capture::File(_));
            drop(sender.send(if is_file { Err("open a folder or a source file first".into()) } else { Ok(0) }));
            return answer;
        };
        let view = View::new(self);
        let files = self.results.files_with_facts().filter(|path| path.starts_with(workspace.root()));
        let has_findings = |path: &&Path| self.results.facts(path).any(|facts| !facts.findings.is_empty());
        let shown = finding::merge(files.filter(has_findings).flat_map(|path| view.source_findings(path)).collect());
        let has_sycl = self.results.has_sycl(workspace.root());
        self.builds.running += 1;
        let read = move || Build::read(capture, &workspace, shown, has_sycl).map_err(|error| error.to_string());
        self.handle.delegate(&self.builds.pool, read, |session, outcome| {
            session.builds.running -= 1;
            let build = outcome.inspect_err(|message| session.report_panic(message)).flatten();
            drop(sender.send(build.map(|build| session.add_build(build))));
        });
        answer
    }

    pub fn clear_build_findings(&mut self) {
        self.change_builds(|builds| builds.retain(|build| build.source == Source::BuildFolder));
    }

    pub(super) fn forget_builds(&mut self, root: &Path) {
        self.change_builds(|builds| builds.retain(|build| build.root != root));
    }

    pub(super) fn explain_build_folders(&mut self) {
        while !self.background.is_paused()
            && let Some(root) = self.builds.stale_roots.pop_first()
        {
            self.explain(Capture::BuildFolder(root));
        }
    }

    /// The configured logs, and where `sycl-analyzer run` leaves its output.
    pub(super) fn log_paths(&self) -> impl Iterator<Item = PathBuf> {
        let in_folder = |folder: &PathBuf| {
            self.preferences.build_logs.iter().map(|log| normalize(&folder.join(log))).collect::<Vec<_>>()
        };
        let of_runs = self.projects.all().map(|workspace| last_output_path(workspace.root()));
        self.projects.folders.iter().flat_map(in_folder).chain(of_runs)
    }

    /// Reads the logs that changed, and those that were there before they were watched.
    pub(super) fn read_logs(&mut self, changed: &[PathBuf]) {
        for path in self.log_paths().collect::<BTreeSet<_>>() {
            let is_of_run = self.projects.all().any(|workspace| path == last_output_path(workspace.root()));
            let age =
                || path.metadata().and_then(|file| file.modified()).map(|time| time.elapsed().unwrap_or_default());
            let is_new = self.builds.known_logs.insert(path.clone());
            if changed.contains(&path) || is_new && age().is_ok_and(|age| !is_of_run || age < LAST_RUN_LIFE) {
                self.explain(Capture::File(path));
            }
        }
    }

    fn add_build(&mut self, build: Build) -> usize {
        let count = build.findings.len();
        if build.log.is_build() {
            self.builds.stale_roots.insert(build.root.clone());
        }
        self.change_builds(|builds| {
            builds.retain(|earlier| !build.makes_obsolete(earlier));
            builds.extend((count > 0).then_some(build));
            builds.drain(..builds.len().saturating_sub(MAX_BUILDS));
        });
        count
    }

    fn change_builds(&mut self, change: impl FnOnce(&mut Vec<Build>)) {
        self.touch_builds();
        change(&mut self.builds.all);
        self.touch_builds();
    }

    fn touch_builds(&mut self) {
        for finding in self.builds.all.iter().flat_map(|build| build.findings.iter().chain(&build.replaced)) {
            (self.publisher.is_status_stale, self.publisher.needs_refresh) = (true, true);
            finding.location.iter().for_each(|place| self.publisher.touch(place.path().into()));
        }
    }
}

impl Build {
    fn read(capture: Capture, workspace: &Workspace, shown: Vec<Finding>, has_sycl: bool) -> io::Result<Self> {
        let (mut succeeded, mut is_foreign) = (None, false);
        let (source, log) = match capture {
            Capture::BuildFolder(_) => (Source::BuildFolder, None),
            Capture::File(path) => (Source::File(path.clone()), Some(read_log(&path)?)),
            Capture::Command { text, command, exit_code, cwd } => {
                succeeded = exit_code.filter(|_| !text.trim().is_empty()).map(|code| code == 0);
                is_foreign = !has_sycl && !text.contains("sycl") && !text.contains("SYCL");
                let command = command.filter(|command| !command.is_empty()).map(|command| (command, cwd));
                (Source::Command(command), Some(Log::read(text.as_bytes())?))
            }
        };
        let mut kept = shown.clone();
        let mut findings = workspace.explain(log.as_slice(), &mut kept).findings;
        let log = log.unwrap_or_default();
        if let Source::Command(_) = source {
            // Nobody asked about a failed `git push`, and a project without SYCL has other tools for compiler errors.
            let repeats = [catalogue::COMPILER_ERROR.name, catalogue::COMPILER_WARNING.name];
            findings.retain(|finding| match &*finding.rule {
                rule if rule == catalogue::UNRECOGNISED_FAILURE.name => log.is_build() && !is_foreign,
                rule => !(is_foreign && repeats.contains(&rule)),
            });
        }
        if source != Source::BuildFolder && !log.has_symptoms() && !log.failed() {
            // All that it could show is what the build folder shows by itself.
            findings.clear();
        }
        let replaced = shown.into_iter().filter(|finding| kept.binary_search(finding).is_err()).collect();
        Ok(Self { root: workspace.root().into(), source, log, succeeded, findings, replaced })
    }

    fn makes_obsolete(&self, earlier: &Self) -> bool {
        if self.root != earlier.root || [&self.source, &earlier.source].contains(&&Source::BuildFolder) {
            let is_newer = self.source == Source::BuildFolder || self.log.is_build();
            return self.root == earlier.root && earlier.source == Source::BuildFolder && is_newer;
        }
        let is_repeat = self.source == earlier.source && self.source != Source::Command(None);
        let was_interrupted = self.succeeded == Some(false) && !self.log.failed();
        self.log.supersedes(&earlier.log) && !was_interrupted
            || is_repeat && (self.succeeded == Some(true) || !self.findings.is_empty() && !self.log.is_build())
    }
}

fn read_log(path: &Path) -> io::Result<Log> {
    let open =
        || if path.metadata()?.is_file() { File::open(path) } else { Err(io::Error::other("not a regular file")) };
    open().and_then(Log::read).map_err(|error| io::Error::other(format!("cannot read {}: {error}", path.display())))
}
