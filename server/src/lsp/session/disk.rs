//! Decides when to look at the disk, and acts on what changed there.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::scanner::{Order, Scan, Scanner};
use super::{Session, pool};
use crate::workspace::{Project, SETTINGS_FILE};

/// How often the configuration, the logs and what the open files include are looked at.
const QUICK_INTERVAL: Duration = Duration::from_millis(700);
/// The least time between two listings of the folders, without and with a client that watches files.
const FULL_INTERVALS: [Duration; 2] = [Duration::from_secs(2), Duration::from_secs(20)];
/// Listing takes at most this share of one core.
const FULL_SCAN_SHARE: u32 = 100;

pub struct Disk {
    pool: ThreadPool,
    /// It is away while a scan runs.
    scanner: Option<Scanner>,
    reported: Vec<PathBuf>,
    is_scan_wanted: bool,
    is_listing_wanted: bool,
    next_scan: Instant,
    next_full_scan: Instant,
    has_listed: bool,
}

impl Disk {
    pub fn new() -> anyhow::Result<Self> {
        let next_scan = Instant::now() + QUICK_INTERVAL;
        Ok(Self {
            pool: pool(1)?,
            scanner: Some(Scanner::default()),
            reported: Vec::new(),
            is_scan_wanted: false,
            is_listing_wanted: false,
            next_scan,
            next_full_scan: next_scan,
            has_listed: false,
        })
    }

    pub fn deadline(&self) -> Instant {
        if self.scanner.is_some() { self.next_scan } else { Instant::now() + QUICK_INTERVAL }
    }

    pub fn is_idle(&self) -> bool {
        self.scanner.is_some() && !self.is_scan_wanted
    }
}

impl Session {
    pub fn files_changed(&mut self, paths: Vec<PathBuf>, came_or_went: bool) {
        self.disk.reported.extend(paths);
        self.disk.is_scan_wanted = true;
        self.disk.is_listing_wanted |= came_or_went;
    }

    pub(super) fn look_at_disk(&mut self) {
        let started = Instant::now();
        // The first listing waits with the workspace, so that the first findings have the machine to themselves.
        let is_wanted = self.disk.is_scan_wanted && (self.disk.has_listed || !self.background.is_paused());
        if !is_wanted && started < self.disk.next_scan {
            return;
        }
        let Some(mut scanner) = self.disk.scanner.take() else { return };
        (self.disk.is_scan_wanted, self.disk.next_scan) = (false, started + QUICK_INTERVAL);
        let wants_listing = std::mem::take(&mut self.disk.is_listing_wanted);
        let is_full = wants_listing || started >= self.disk.next_full_scan;
        let order = Order {
            paths: self.watched_paths(is_full),
            reported: std::mem::take(&mut self.disk.reported),
            folders: is_full.then(|| self.projects.folders.clone()),
            wants_listing,
            roots: self.projects.all().map(|it| (it.root().to_owned(), it.build_dir().is_some())).collect(),
        };
        let scan = move || (scanner.scan(order), scanner, started.elapsed());
        self.handle.delegate(&self.disk.pool, scan, move |session, outcome| {
            let Ok((scan, scanner, took)) = outcome else { return session.disk.scanner = Some(Scanner::default()) };
            session.disk.scanner = Some(scanner);
            if is_full {
                let least = FULL_INTERVALS[usize::from(session.abilities.watches_files)];
                session.disk.next_full_scan = started + least.max(took * FULL_SCAN_SHARE);
                session.builds.doubt_build_folders();
            }
            session.take_scan(scan);
        });
    }

    fn watched_paths(&self, is_full: bool) -> Vec<PathBuf> {
        let sources: Vec<&Path> = match is_full {
            true => self.results.paths().collect(),
            false => self.open.keys().flat_map(|path| self.results.dependencies(path)).collect(),
        };
        let configuration = self.projects.configuration.values().flatten().cloned();
        let scripts = self.projects.all().map(|workspace| workspace.root().join("CMakeLists.txt"));
        sources.into_iter().map(Path::to_owned).chain(configuration).chain(scripts).chain(self.log_paths()).collect()
    }

    fn take_scan(&mut self, scan: Scan) {
        let mut stale_roots = BTreeSet::from_iter(scan.roots_with_new_build_dir);
        let logs: BTreeSet<PathBuf> = self.log_paths().collect();
        for path in &scan.changed {
            let configured = self.projects.all().filter(|workspace| self.projects.configures(workspace, path));
            stale_roots.extend(configured.map(|workspace| workspace.root().to_owned()));
            if path.ends_with("CMakeLists.txt") {
                self.builds.stale_roots.extend(self.projects.of(path).map(|workspace| workspace.root().to_owned()));
            } else if !self.open.contains_key(path) && !logs.contains(path) {
                self.projects.all().for_each(|workspace| workspace.analyzer().file_changed(path));
                self.reanalyse_readers(path);
                self.publisher.touch(path.clone());
            }
        }
        stale_roots.iter().for_each(|root| self.load_project(root));
        if let Some(projects) = scan.projects {
            self.take_listing(projects);
        }
        // Exclusions may have changed, or a nested project come or gone.
        if !stale_roots.is_empty() || scan.changed.iter().any(|path| path.ends_with(SETTINGS_FILE)) {
            self.files_changed(Vec::new(), true);
        }
        self.read_logs(&scan.changed);
    }

    fn take_listing(&mut self, mut projects: Vec<Project>) {
        projects.sort_by(|left, right| left.root.cmp(&right.root));
        let (mut roots, mut indexed) = (BTreeSet::new(), BTreeSet::new());
        for Project { root, files } in projects {
            // An outer project may exclude one that is nested in it.
            let is_named = self.projects.folders.iter().any(|folder| folder.starts_with(&root));
            let outer = root.parent().and_then(|parent| self.projects.of(parent));
            if is_named || outer.is_none_or(|outer| files.iter().any(|file| outer.reports_on(file))) {
                self.ensure_project(&root);
                let workspace = self.projects.of(&root);
                indexed.extend(files.iter().filter(|file| workspace.is_some_and(|it| it.reports_on(file))).cloned());
                roots.insert(root);
            }
        }
        let before = std::mem::replace(&mut self.projects.indexed, indexed);
        let came_or_went: Vec<PathBuf> = before.symmetric_difference(&self.projects.indexed).cloned().collect();
        self.drop_unused_projects(&roots);
        let is_first = !std::mem::replace(&mut self.disk.has_listed, true);
        self.background.wants_contributors |= !came_or_went.is_empty();
        // A new file may be the header or the definition that any other file lacked.
        let mut grown = BTreeSet::new();
        for path in came_or_went {
            if !is_first {
                self.projects.all().for_each(|workspace| workspace.analyzer().file_changed(&path));
                grown.extend(self.projects.of(&path).map(|workspace| workspace.root().to_owned()));
            }
            self.publisher.touch(path.clone());
            if !self.open.contains_key(&path) {
                self.reanalyse(path);
            }
        }
        grown.iter().for_each(|root| self.reanalyse_under(root));
    }
}
