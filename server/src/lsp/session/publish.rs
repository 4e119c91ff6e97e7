//! Tells the client what changed, and nothing twice.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustc_hash::{FxBuildHasher, FxHashMap};
use tower_lsp::lsp_types::notification::PublishDiagnostics;
use tower_lsp::lsp_types::request::{CodeLensRefresh, InlayHintRefreshRequest, WorkspaceDiagnosticRefresh};
use tower_lsp::lsp_types::{Diagnostic, MessageType, PublishDiagnosticsParams, Range, Url};

use super::queue::Priority;
use super::{Session, View};
use crate::finding::Severity;
use crate::lsp::features::diagnostics;
use crate::lsp::peer::Peer;
use crate::lsp::protocol::{DeviceCode, Status};

/// While the workspace is being analysed, closed files and the status are sent this often.
const BUSY_INTERVAL: Duration = Duration::from_millis(500);
/// After this the session looks for keys again.
const SLICE: Duration = Duration::from_millis(2);

#[derive(Default)]
pub struct Publisher {
    /// An open file's facts changed by no edit of its own, so the client does not know to ask again.
    pub needs_refresh: bool,
    pub is_status_stale: bool,
    pub has_shown_panic: bool,
    touched: BTreeSet<PathBuf>,
    /// Touched, closed, and being sent.
    flushing: BTreeSet<PathBuf>,
    last_flush: Option<Instant>,
    last_status: Option<Instant>,
    sent: FxHashMap<PathBuf, Sent>,
    problems: Vec<String>,
}

#[derive(Default)]
struct Sent {
    /// A hash of the pushed diagnostics, unless there were none.
    diagnostics: Option<u64>,
    version: Option<i32>,
    device_code: Vec<Range>,
    kernels: usize,
}

impl Publisher {
    pub fn touch(&mut self, path: PathBuf) {
        self.touched.insert(path);
    }

    pub fn is_idle(&self) -> bool {
        self.touched.is_empty() && self.flushing.is_empty()
    }

    /// An untitled buffer's diagnostics go with it. A file's are sent again for what is on disk.
    pub fn close(&mut self, peer: &Peer, path: &Path, uri: Url) {
        let sent = self.sent.entry(path.into()).or_default();
        (sent.version, sent.device_code) = (None, Vec::new());
        if Url::from_file_path(path).is_ok_and(|own| own != uri) && sent.diagnostics.take().is_some() {
            peer.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(uri, Vec::new(), None));
        }
        self.touch(path.into());
    }
}

impl Session {
    pub(super) fn publish_open_files(&mut self) {
        let touched: Vec<PathBuf> =
            self.open.keys().filter(|path| self.publisher.touched.remove(*path)).cloned().collect();
        touched.iter().for_each(|path| self.publish(path));
        // Lenses and hints can wait for a pause, but findings cannot.
        let can_wait = self.background.is_paused() && !self.abilities.pulls;
        let is_due = !can_wait && !self.background.queue.has_work(Priority::HasFindingsInOpenFile);
        if is_due && std::mem::take(&mut self.publisher.needs_refresh) {
            self.ask_for_refresh();
        }
    }

    pub(super) fn publish_closed_files(&mut self) {
        let started = Instant::now();
        if self.publisher.flushing.is_empty()
            && self.publish_deadline().is_some_and(|deadline| deadline <= Instant::now())
        {
            self.publisher.flushing = std::mem::take(&mut self.publisher.touched);
            self.publisher.last_flush = Some(started);
        }
        while started.elapsed() < SLICE
            && let Some(path) = self.publisher.flushing.pop_first()
        {
            self.publish(&path);
        }
    }

    pub(super) fn publish_deadline(&self) -> Option<Instant> {
        let Publisher { touched, flushing, last_flush, .. } = &self.publisher;
        if !flushing.is_empty() {
            return Some(Instant::now());
        }
        let is_busy = self.background.queue.len() > 0;
        let next = last_flush.filter(|_| is_busy).map_or_else(Instant::now, |last| last + BUSY_INTERVAL);
        (!touched.is_empty()).then_some(next)
    }

    fn publish(&mut self, path: &Path) {
        let mut sent = self.publisher.sent.remove(path).unwrap_or_default();
        let view = View::new(self);
        let Some(uri) = view.uri(path) else { return };
        let version = view.version(path);
        let is_new_version = std::mem::replace(&mut sent.version, version) != version;
        let is_pulled = self.abilities.only_pulls || self.abilities.pulls && version.is_some();
        let diagnostics = if is_pulled { Vec::new() } else { diagnostics::of_file(&view, path) };
        let hash = fingerprint(&diagnostics);
        if std::mem::replace(&mut sent.diagnostics, hash) != hash || is_new_version && !is_pulled {
            self.peer.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(uri.clone(), diagnostics, version));
        }
        if self.abilities.notifications {
            if version.is_some() {
                let ranges: Vec<Range> = view.device_code(path).iter().map(|body| view.range(body)).collect();
                // The editor's marks moved with the edit, perhaps not as the code did.
                if std::mem::replace(&mut sent.device_code, ranges.clone()) != ranges
                    || is_new_version && !ranges.is_empty()
                {
                    self.peer.notify::<DeviceCode>(DeviceCode { uri, ranges });
                }
            }
            let kernels = view.own_kernels(path).len();
            let had_kernels = std::mem::replace(&mut sent.kernels, kernels) > 0;
            drop(view);
            self.publisher.is_status_stale |= had_kernels || kernels > 0;
        }
        if sent.diagnostics.is_some() || version.is_some() || sent.kernels > 0 {
            self.publisher.sent.insert(path.into(), sent);
        }
    }

    pub(super) fn publish_status(&mut self, is_idle: bool) {
        let is_due = is_idle || self.publisher.last_status.is_none_or(|last| last.elapsed() > BUSY_INTERVAL);
        if !is_due || self.background.is_paused() || !std::mem::take(&mut self.publisher.is_status_stale) {
            return;
        }
        let causes = self.builds.shown().flat_map(|build| &build.findings).filter(|found| found.location.is_none());
        let causes =
            causes.map(|found| (format!("{}: {}", found.rule, diagnostics::message(found, false)), found.severity));
        let errors = self.projects.errors.values().map(|error| (error.clone(), Severity::Error));
        let problems: BTreeSet<(String, Severity)> = errors.chain(causes).collect();
        for (problem, severity) in problems.iter().filter(|(problem, _)| !self.publisher.problems.contains(problem)) {
            self.peer
                .show(if *severity == Severity::Error { MessageType::ERROR } else { MessageType::WARNING }, problem);
        }
        self.publisher.problems = problems.into_iter().map(|(problem, _)| problem).collect();
        self.publisher.last_status = Some(Instant::now());
        if self.abilities.notifications {
            let kernels = self.publisher.sent.values().map(|sent| sent.kernels).sum();
            self.peer.notify::<Status>(Status { kernels, problems: self.publisher.problems.clone() });
        }
    }

    fn ask_for_refresh(&self) {
        if self.abilities.pulls && self.abilities.refreshes_diagnostics {
            self.peer.request::<WorkspaceDiagnosticRefresh>(());
        }
        if self.abilities.refreshes_lenses {
            self.peer.request::<CodeLensRefresh>(());
        }
        if self.abilities.refreshes_hints {
            self.peer.request::<InlayHintRefreshRequest>(());
        }
    }
}

fn fingerprint(diagnostics: &[Diagnostic]) -> Option<u64> {
    (!diagnostics.is_empty()).then(|| FxBuildHasher.hash_one(serde_json::to_vec(diagnostics).unwrap_or_default()))
}
