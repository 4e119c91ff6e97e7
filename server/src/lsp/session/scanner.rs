//! Finds what changed on disk, by comparing times and sizes. It needs nothing of the client or the system.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::analysis::is_source_file;
use crate::toolchain::find_build_dir;
use crate::workspace::{self, Project};

/// File times come from a coarser clock than ours.
const CLOCK_SLACK: Duration = Duration::from_millis(20);

pub struct Scanner {
    started: SystemTime,
    stamps: FxHashMap<PathBuf, Option<(SystemTime, u64)>>,
    build_dirs: FxHashMap<PathBuf, Option<PathBuf>>,
    listing_hash: Option<u64>,
}

pub struct Order {
    pub paths: Vec<PathBuf>,
    /// Changed by the client's word, whatever their times say.
    pub reported: Vec<PathBuf>,
    /// The folders to list, in a full scan.
    pub folders: Option<Vec<PathBuf>>,
    /// Return the listing even if it is the same as the last.
    pub wants_listing: bool,
    /// Each with whether it was loaded with a build folder.
    pub roots: Vec<(PathBuf, bool)>,
}

pub struct Scan {
    pub changed: Vec<PathBuf>,
    pub projects: Option<Vec<Project>>,
    pub roots_with_new_build_dir: Vec<PathBuf>,
}

impl Default for Scanner {
    fn default() -> Self {
        Self {
            started: SystemTime::now() - CLOCK_SLACK,
            stamps: FxHashMap::default(),
            build_dirs: FxHashMap::default(),
            listing_hash: None,
        }
    }
}

impl Scanner {
    pub fn scan(&mut self, order: Order) -> Scan {
        let of_folder = |folder: &PathBuf| workspace::projects(std::slice::from_ref(folder), folder, true);
        let projects: Option<Vec<Project>> = order.folders.map(|folders| folders.iter().flat_map(of_folder).collect());
        let listed = projects.iter().flatten().flat_map(|project| &project.files);
        let mut paths: Vec<&PathBuf> = order.paths.iter().chain(listed).chain(&order.reported).collect();
        paths.sort_unstable_by_key(|path| path.as_os_str());
        paths.dedup();
        let mut changed: Vec<PathBuf> = paths.into_iter().filter(|path| self.has_changed(path)).cloned().collect();
        changed.extend(order.reported);
        changed.sort_unstable();
        changed.dedup();
        let has_new_build_dir = |(root, had_one): (PathBuf, bool)| {
            let now = find_build_dir(&root);
            let before = self.build_dirs.insert(root.clone(), now.clone());
            before.map_or(now.is_some() && !had_one, |before| before != now).then_some(root)
        };
        let roots = order.roots.into_iter().filter(|_| projects.is_some()).filter_map(has_new_build_dir).collect();
        let projects = projects.filter(|projects| {
            let hash = FxBuildHasher.hash_one(Vec::from_iter(projects.iter().map(|it| (&it.root, &it.files))));
            self.listing_hash.replace(hash) != Some(hash) || order.wants_listing
        });
        Scan { changed, projects, roots_with_new_build_dir: roots }
    }

    /// A file that is seen for the first time may have been read already, and changed or deleted since.
    fn has_changed(&mut self, path: &Path) -> bool {
        let stamp = path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok();
        match self.stamps.get_mut(path) {
            Some(before) => std::mem::replace(before, stamp) != stamp,
            None => {
                self.stamps.insert(path.into(), stamp);
                stamp.map_or_else(|| is_source_file(path), |(modified, _)| modified >= self.started)
            }
        }
    }
}
