//! The files that wait for analysis, most urgent first.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Open,
    HasFindingsInOpenFile,
    ReachesOpenFile,
    Workspace,
}

#[derive(Default)]
pub struct Queue {
    waiting: BTreeSet<(Priority, PathBuf)>,
    priorities: FxHashMap<PathBuf, Priority>,
    running: FxHashMap<PathBuf, Priority>,
}

impl Queue {
    /// A file waits once, at the highest priority that it was given.
    pub fn push(&mut self, path: PathBuf, priority: Priority) {
        let priority = self.remove(&path).map_or(priority, |earlier| earlier.min(priority));
        self.priorities.insert(path.clone(), priority);
        self.waiting.insert((priority, path));
    }

    pub fn remove(&mut self, path: &Path) -> Option<Priority> {
        let (path, priority) = self.priorities.remove_entry(path)?;
        self.waiting.remove(&(priority, path));
        Some(priority)
    }

    /// The next file for one of the two pools, unless `limit` run there already. No file runs twice at once.
    pub fn start(&mut self, is_urgent: bool, limit: usize) -> Option<PathBuf> {
        let belongs = |priority: &Priority| (*priority != Priority::Workspace) == is_urgent;
        if self.running.values().filter(|priority| belongs(priority)).count() >= limit {
            return None;
        }
        let from = (if is_urgent { Priority::Open } else { Priority::Workspace }, PathBuf::new());
        let mut candidates = self.waiting.range(from..).take_while(|(priority, _)| belongs(priority));
        let (priority, path) = candidates.find(|(_, path)| !self.running.contains_key(path))?.clone();
        self.remove(&path);
        self.running.insert(path.clone(), priority);
        Some(path)
    }

    pub fn finish(&mut self, path: &Path) {
        self.running.remove(path);
    }

    /// The files that wait or run, and are at least this urgent.
    pub fn work(&self, least: Priority) -> impl Iterator<Item = &PathBuf> {
        let waiting = self.waiting.iter().take_while(move |(priority, _)| *priority <= least).map(|(_, path)| path);
        waiting.chain(self.running.iter().filter(move |(_, priority)| **priority <= least).map(|(path, _)| path))
    }

    pub fn has_work(&self, least: Priority) -> bool {
        self.work(least).next().is_some()
    }

    pub fn len(&self) -> usize {
        self.waiting.len() + self.running.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn urgent_files_overtake_and_none_runs_twice() {
        let mut queue = Queue::default();
        for (path, priority) in [("a", Priority::Workspace), ("b", Priority::Open), ("b", Priority::Workspace)] {
            queue.push(path.into(), priority);
        }
        assert_eq!(queue.start(true, 2), Some("b".into()));
        queue.push("b".into(), Priority::Open);
        assert_eq!(queue.start(true, 2), None);
        queue.finish(Path::new("b"));
        assert_eq!(queue.start(true, 2), Some("b".into()));
        assert_eq!(queue.start(false, 1), Some("a".into()));
    }
}
