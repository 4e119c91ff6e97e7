//! All that the server knows, owned by one thread. Other threads send it closures.
//!
//! It analyses an edited file itself and at once. Every other analysis, and all reading of logs and folders, runs in
//! a pool, and comes back as a closure too.

mod analysis;
mod builds;
mod disk;
mod drafts;
mod edits;
mod projects;
mod publish;
mod queue;
mod results;
mod scanner;
mod view;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};
use rustc_hash::FxHashMap;
use tokio::sync::oneshot;
use tower_lsp::jsonrpc;
use tower_lsp::lsp_types::MessageType;

pub use self::builds::Capture;
pub use self::view::View;

use self::analysis::Background;
use self::builds::Builds;
use self::disk::Disk;
use self::edits::OpenFile;
use self::projects::Projects;
use self::publish::Publisher;
use self::queue::Priority;
use self::results::Results;
use super::capabilities::Abilities;
use super::documents::Documents;
use super::peer::Peer;
use super::protocol::Preferences;

const STACK_BYTES: usize = 64 << 20;
/// How long a stream of messages may keep the session from acting on them.
const MAX_BATCH: Duration = Duration::from_millis(50);

type Task = Box<dyn FnOnce(&mut Session) + Send>;

/// What must be up to date before a question is answered.
#[derive(Clone, Copy, PartialEq)]
pub enum Wait {
    Edits,
    /// As `OpenFiles`, but a draft will do for a client that can be told to ask again.
    Drafts,
    OpenFiles,
    Everything,
}

#[derive(Clone)]
pub struct Handle(mpsc::Sender<Task>);

pub struct Session {
    pub abilities: Abilities,
    pub preferences: Preferences,
    peer: Peer,
    handle: Handle,
    documents: Arc<Documents>,
    /// Documents that were opened or changed since `open` was brought up to date.
    edited: BTreeSet<PathBuf>,
    open: FxHashMap<PathBuf, OpenFile>,
    projects: Projects,
    results: Results,
    background: Background,
    disk: Disk,
    builds: Builds,
    publisher: Publisher,
    questions: Vec<(Wait, Task)>,
    is_stopped: bool,
}

impl Handle {
    pub fn tell(&self, task: impl FnOnce(&mut Session) + Send + 'static) {
        drop(self.0.send(Box::new(task)));
    }

    pub async fn ask<T: Send + 'static>(
        &self,
        wait: Wait,
        question: impl FnOnce(&mut Session) -> T + Send + 'static,
    ) -> jsonrpc::Result<T> {
        let (sender, answer) = oneshot::channel();
        let unless_cancelled = move |session: &mut Session| {
            if !sender.is_closed() {
                drop(sender.send(question(session)));
            }
        };
        self.tell(move |session| session.questions.push((wait, Box::new(unless_cancelled))));
        answer.await.map_err(|_| jsonrpc::Error::internal_error())
    }

    /// Runs `work` in a pool, and then `finish` in the session, with the message of a panic if there was one.
    fn delegate<T: Send + 'static>(
        &self,
        pool: &ThreadPool,
        work: impl FnOnce() -> T + Send + 'static,
        finish: impl FnOnce(&mut Session, Result<T, String>) + Send + 'static,
    ) {
        let handle = self.clone();
        pool.spawn_fifo(move || {
            let outcome = survive(work);
            handle.tell(move |session| finish(session, outcome));
        });
    }
}

impl Session {
    pub fn start(peer: Peer, abilities: Abilities, documents: Arc<Documents>) -> anyhow::Result<Handle> {
        let (sender, tasks) = mpsc::channel();
        let handle = Handle(sender);
        let session = Self {
            abilities,
            preferences: Preferences::default(),
            peer,
            handle: handle.clone(),
            documents,
            edited: BTreeSet::new(),
            open: FxHashMap::default(),
            projects: Projects::default(),
            results: Results::default(),
            background: Background::new()?,
            disk: Disk::new()?,
            builds: Builds::new()?,
            publisher: Publisher::default(),
            questions: Vec::new(),
            is_stopped: false,
        };
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || session.run(&tasks))?;
        Ok(handle)
    }

    pub fn stop(&mut self) {
        self.is_stopped = true;
    }

    pub fn set_preferences(&mut self, preferences: Preferences) {
        self.publisher.needs_refresh |= !self.open.is_empty() && preferences != self.preferences;
        self.preferences = preferences;
    }

    fn run(mut self, tasks: &mpsc::Receiver<Task>) {
        while !self.is_stopped {
            let first = tasks.recv_timeout(self.next_deadline().saturating_duration_since(Instant::now()));
            let started = Instant::now();
            // Taking all that waits makes a burst of edits one analysis.
            for task in first.into_iter().chain(tasks.try_iter()) {
                self.guard(task);
                if started.elapsed() > MAX_BATCH {
                    break;
                }
            }
            self.guard(Self::step);
        }
    }

    /// The most urgent comes first. Each part takes its work off a list before doing it, so a panic cannot repeat.
    fn step(&mut self) {
        self.take_edits();
        self.start_analyses();
        self.publish_open_files();
        self.answer(Wait::Edits);
        let will_do =
            |path: &PathBuf| self.abilities.refreshes_diagnostics && self.open.get(path).is_some_and(|it| it.has_draft);
        if self.background.queue.work(Priority::HasFindingsInOpenFile).all(will_do) {
            self.answer(Wait::Drafts);
        }
        if !self.background.queue.has_work(Priority::HasFindingsInOpenFile) {
            self.answer(Wait::OpenFiles);
        }
        self.look_at_disk();
        self.publish_closed_files();
        self.explain_build_folders();
        let is_idle = self.is_idle();
        self.publish_status(is_idle);
        if is_idle {
            self.answer(Wait::Everything);
        }
    }

    fn answer(&mut self, ready: Wait) {
        let questions: Vec<_> = self.questions.extract_if(.., |(wait, _)| *wait == ready).collect();
        for (_, question) in questions {
            self.guard(question);
        }
    }

    fn is_idle(&self) -> bool {
        self.background.is_idle()
            && self.disk.is_idle()
            && self.builds.is_idle()
            && self.publisher.is_idle()
            && self.edited.is_empty()
            && self.open.values().all(|file| file.settles_at.is_none())
    }

    fn next_deadline(&self) -> Instant {
        let settling = self.open.values().filter_map(|file| file.settles_at);
        let edits = (!self.edited.is_empty()).then(Instant::now);
        let others = [edits, self.background.deadline(), self.publish_deadline()];
        settling.chain(others.into_iter().flatten()).fold(self.disk.deadline(), Instant::min)
    }

    fn guard(&mut self, task: impl FnOnce(&mut Self)) {
        if let Err(message) = survive(|| task(self)) {
            self.report_panic(&message);
        }
    }

    fn report_panic(&mut self, message: &str) {
        if !std::mem::replace(&mut self.publisher.has_shown_panic, true) {
            self.peer.show(MessageType::ERROR, &format!("sycl-analyzer hit a bug of its own, and goes on: {message}"));
        }
    }
}

fn survive<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
        text.unwrap_or("a panic").to_owned()
    })
}

fn pool(threads: usize) -> anyhow::Result<ThreadPool> {
    Ok(ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build()?)
}
