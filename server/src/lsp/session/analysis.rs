//! Analysis in the background: open files that a change affects, then the workspace.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::ThreadPool;
use tokio::sync::watch;

use super::drafts::SLOW_STEPS;
use super::queue::{Priority, Queue};
use super::{Session, pool, survive};
use crate::analysis::{Analyzer, Report};
use crate::finding::Finding;
use crate::rules::ANALYSIS_INCOMPLETE;
use crate::source::{Location, SourceFile};
use crate::workspace::Workspace;

/// The workspace waits this long after a key, and at the start, to leave the processor to the open files.
const TYPING_PAUSE: Duration = Duration::from_millis(200);
/// After the first pass over the workspace, less work than this is not worth a progress bar.
const FILES_WORTH_PROGRESS: usize = 100;

pub struct Background {
    pub queue: Queue,
    pub wants_contributors: bool,
    is_finding_contributors: bool,
    /// Apart, so that an open file never waits behind the workspace.
    urgent_pool: ThreadPool,
    workspace_pool: ThreadPool,
    paused_until: Option<Instant>,
    progress: Option<watch::Sender<(usize, usize)>>,
    done: usize,
    passes: usize,
}

impl Background {
    pub fn new() -> anyhow::Result<Self> {
        let threads = std::thread::available_parallelism().map_or(1, |cores| (cores.get() / 2).clamp(1, 4));
        Ok(Self {
            queue: Queue::default(),
            wants_contributors: false,
            is_finding_contributors: false,
            urgent_pool: pool(threads)?,
            workspace_pool: pool(threads)?,
            paused_until: Some(Instant::now() + TYPING_PAUSE),
            progress: None,
            done: 0,
            passes: 0,
        })
    }

    pub fn pause_for_typing(&mut self) {
        self.paused_until = Some(Instant::now() + TYPING_PAUSE);
    }

    pub fn is_paused(&self) -> bool {
        self.paused_until.is_some()
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.paused_until
    }

    pub fn is_idle(&self) -> bool {
        self.queue.len() == 0 && !self.wants_contributors && !self.is_finding_contributors
    }
}

impl Session {
    pub(super) fn reanalyse_readers(&mut self, changed: &Path) {
        for origin in self.results.mark_changed(changed) {
            self.reanalyse(origin);
        }
    }

    pub(super) fn reanalyse_under(&mut self, root: &Path) {
        let origins = self.results.origins().chain(self.open.keys().map(PathBuf::as_path));
        let origins: Vec<PathBuf> = origins.filter(|path| path.starts_with(root)).map(Path::to_owned).collect();
        origins.into_iter().for_each(|origin| self.reanalyse(origin));
    }

    /// Queues a file, or forgets it if it is of no more interest.
    pub(super) fn reanalyse(&mut self, origin: PathBuf) {
        if !self.is_wanted(&origin) {
            self.background.queue.remove(&origin);
            let touched = self.results.remove(&origin);
            return self.touch_targets(&origin, touched);
        }
        let open_targets = self.results.targets(&origin).filter(|(target, _)| self.open.contains_key(*target));
        let priority = match open_targets.map(|(_, has_findings)| has_findings).max() {
            _ if self.open.contains_key(&origin) => Priority::Open,
            Some(true) => Priority::HasFindingsInOpenFile,
            Some(false) => Priority::ReachesOpenFile,
            None => Priority::Workspace,
        };
        self.background.queue.push(origin, priority);
    }

    fn is_wanted(&self, path: &Path) -> bool {
        let is_open = self.open.get(path).is_some_and(|file| file.document.is_source);
        (is_open || self.projects.indexed.contains(path) || self.projects.contributors.contains(path))
            && self.projects.of(path).is_some()
    }

    pub(super) fn keep(&mut self, origin: &Path, mut report: Report) {
        match self.open.get_mut(origin) {
            Some(file) => (file.is_slow, file.has_draft) = (report.statistics.steps > SLOW_STEPS, false),
            None => report.insight.notes = Vec::new(),
        }
        let touched = self.results.insert(origin, report);
        self.touch_targets(origin, touched);
    }

    fn touch_targets(&mut self, origin: &Path, touched: Vec<PathBuf>) {
        self.publisher.needs_refresh |= touched.iter().any(|path| path != origin && self.open.contains_key(path));
        touched.into_iter().for_each(|path| self.publisher.touch(path));
    }

    pub(super) fn start_analyses(&mut self) {
        let threads = self.background.urgent_pool.current_num_threads();
        while let Some(path) = self.background.queue.start(true, threads) {
            self.start_analysis(path, true);
        }
        self.background.paused_until.take_if(|end| *end <= Instant::now());
        if !self.background.is_paused() {
            // One more than there are threads, so that none waits for this one.
            while let Some(path) = self.background.queue.start(false, threads + 1) {
                self.start_analysis(path, false);
            }
            self.find_contributors();
        }
        self.show_progress();
    }

    fn start_analysis(&mut self, path: PathBuf, is_urgent: bool) {
        let Some(workspace) = self.projects.of(&path).cloned() else { return self.background.queue.finish(&path) };
        let pool = if is_urgent { &self.background.urgent_pool } else { &self.background.workspace_pool };
        let (revision, own_workspace, own_path) = (self.results.revision(), workspace.clone(), path.clone());
        self.handle.delegate(
            pool,
            move || analyse(own_workspace.analyzer(), &own_path),
            move |session, report| session.finish_analysis(path, &workspace, revision, report.unwrap_or_default()),
        );
    }

    fn finish_analysis(&mut self, path: PathBuf, workspace: &Arc<Workspace>, revision: u64, report: Report) {
        self.background.queue.finish(&path);
        self.background.done += 1;
        let has_changed = |path: &PathBuf| self.results.has_changed_since(revision, path);
        let is_own_project = self.projects.of(&path).is_some_and(|now| Arc::ptr_eq(now, workspace));
        if !is_own_project || !self.is_wanted(&path) || has_changed(&path) {
            return self.reanalyse(path);
        }
        // Even so it is newer than the last report, and to drop it would starve a file whose header is being typed.
        let is_stale = report.dependencies.iter().any(has_changed);
        self.publisher.needs_refresh |= self.open.contains_key(&path);
        self.keep(&path, report);
        if is_stale {
            self.reanalyse(path);
        }
    }

    /// Kernels outside the workspace folders, or in excluded files, may call into the files that are shown.
    fn find_contributors(&mut self) {
        let background = &self.background;
        if !background.wants_contributors || background.is_finding_contributors || background.queue.len() > 0 {
            return;
        }
        let shown = self.projects.indexed.iter().chain(self.open.keys().filter(|path| !self.is_untitled(path)));
        let of_project = |workspace: &Arc<Workspace>| {
            let is_own = |path: &&PathBuf| self.projects.of(path).is_some_and(|own| Arc::ptr_eq(own, workspace));
            (workspace.clone(), shown.clone().filter(is_own).cloned().collect::<Vec<_>>())
        };
        let projects = self.projects.all().filter(|workspace| !holds_everything(workspace.root())).map(of_project);
        let projects: Vec<_> = projects.filter(|(_, files)| !files.is_empty()).collect();
        (self.background.wants_contributors, self.background.is_finding_contributors) = (false, true);
        let find = move || projects.iter().flat_map(|(it, files)| it.analyzer().contributors(files)).collect();
        self.handle.delegate(&self.background.workspace_pool, find, |session, found: Result<BTreeSet<_>, _>| {
            session.background.is_finding_contributors = false;
            let found = found.inspect_err(|message| session.report_panic(message)).unwrap_or_default();
            let before = std::mem::replace(&mut session.projects.contributors, found.clone());
            found.symmetric_difference(&before).for_each(|path| session.reanalyse(path.clone()));
        });
    }

    fn show_progress(&mut self) {
        let background = &mut self.background;
        let left = background.queue.len();
        if left == 0 {
            (background.progress, background.done) = (None, 0);
            return;
        }
        let is_worth_it = background.passes == 0 && !self.projects.indexed.is_empty() || left >= FILES_WORTH_PROGRESS;
        if background.progress.is_none() && self.abilities.shows_progress && is_worth_it && !background.is_paused() {
            background.passes += 1;
            background.progress = Some(self.peer.progress(format!("sycl-analyzer/{}", background.passes)));
        }
        if let Some(progress) = &background.progress {
            progress.send_replace((background.done, background.done + left));
        }
    }
}

/// The folder of a stray file is no project, and is not searched.
fn holds_everything(root: &Path) -> bool {
    root.parent().is_none() || root == std::env::temp_dir() || std::env::home_dir().is_some_and(|home| home == root)
}

/// A file whose analysis panics gets a finding that says so.
pub fn analyse(analyzer: &Analyzer, path: &Path) -> Report {
    analyse_with(analyzer, path, || analyzer.analyze(path))
}

fn analyse_with(analyzer: &Analyzer, path: &Path, work: impl FnOnce() -> Report) -> Report {
    survive(work).unwrap_or_else(|panic| {
        let file = analyzer.source(path).unwrap_or_else(|_| SourceFile::new(path, String::new()));
        let first_line = Location::of_line(&file, 1).unwrap_or_else(|| Location::new(&file, 0..0));
        let message = format!("this file was not checked, because of a bug in sycl-analyzer: {panic}");
        let finding = Finding::new(&ANALYSIS_INCOMPLETE, first_line, message);
        Report { findings: vec![finding], ..Report::default() }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_finding_on_its_file() {
        let (analyzer, path) = (Analyzer::new("/project".into(), Default::default()), Path::new("/project/a.cpp"));
        analyzer.set_text(path, Some("int a;\n".into()));
        let report = analyse_with(&analyzer, path, || panic!("on purpose"));
        let [finding] = report.findings.as_slice() else { panic!("{:?}", report.findings) };
        assert_eq!((&*finding.rule, finding.location.as_ref().unwrap().text()), ("analysis-incomplete", "int a;"));
        assert!(finding.message.ends_with("on purpose"));
    }
}
