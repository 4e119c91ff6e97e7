//! A quick reading of every `#include`, whatever the conditions around it: which files have to do
//! with SYCL, and which include which. Nothing here is preprocessed or parsed.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use memchr::memmem::Finder;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Analyzer;
use super::files::{PathMap, is_unit};
use super::words::Words;
use crate::sycl::api;

#[derive(Default)]
pub(super) struct Graph {
    scans: PathMap<Arc<Scan>>,
    words: PathMap<Arc<Words>>,
    /// Whether a SYCL header is in each file's include closure.
    reaches_sycl: PathMap<bool>,
    includers: Mutex<Option<Arc<Includers>>>,
}

type Includers = FxHashMap<Arc<Path>, Vec<Arc<Path>>>;

#[derive(Default, PartialEq)]
pub(super) struct Scan {
    pub includes: Vec<Arc<Path>>,
    pub includes_sycl: bool,
    pub names_sycl: bool,
    /// It spells a launch or an allocation, which is SYCL if its includer is.
    pub may_launch: bool,
    pub has_main: bool,
    pub error: Option<(std::io::ErrorKind, String)>,
}

impl Graph {
    pub fn clear(&self) {
        self.scans.clear();
        self.words.clear();
        self.forget_edges();
    }

    fn forget_edges(&self) {
        self.reaches_sycl.clear();
        *self.includers.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

/// Each included name, and whether it is in angle brackets.
fn include_lines(text: &str) -> impl Iterator<Item = (&str, bool)> {
    memchr::memchr_iter(b'#', text.as_bytes()).filter_map(|at| {
        let operand =
            text[at + 1..].trim_start_matches([' ', '\t']).strip_prefix("include")?.trim_start_matches([' ', '\t']);
        let before = text[..at].trim_end_matches([' ', '\t']);
        let name = operand.strip_prefix(['"', '<']).filter(|_| before.is_empty() || before.ends_with(['\n', '\r']))?;
        Some((&name[..name.find(['"', '>', '\n'])?], operand.starts_with('<')))
    })
}

impl Analyzer {
    pub(super) fn scan(&self, path: &Path) -> Arc<Scan> {
        let known = self.graph.scans.get(path).map(|scan| scan.clone());
        known.unwrap_or_else(|| {
            let scan = Arc::new(self.read_scan(path));
            self.graph.scans.entry(path.into()).or_insert(scan).clone()
        })
    }

    pub(super) fn words(&self, path: &Path) -> Arc<Words> {
        let known = self.graph.words.get(path).map(|words| words.clone());
        // The entry stays locked while the file is read, so a change cannot slip in between.
        let read = || Arc::new(self.files.source(path).map(|source| Words::of(&source.text)).unwrap_or_default());
        known.unwrap_or_else(|| self.graph.words.entry(path.into()).or_insert_with(read).clone())
    }

    pub(super) fn rescan(&self, path: &Path) {
        self.graph.words.remove(path);
        let Some(old) = self.graph.scans.get(path).map(|scan| scan.clone()) else { return };
        let new = self.read_scan(path);
        if new != *old {
            self.graph.scans.insert(path.into(), Arc::new(new));
            self.graph.forget_edges();
        }
    }

    fn read_scan(&self, path: &Path) -> Scan {
        static WORDS: LazyLock<[Finder; 7]> = LazyLock::new(|| {
            ["sycl::", "namespace sycl", "parallel_for", "single_task", "submit", "malloc_", "main"].map(Finder::new)
        });
        let source = match self.files.source(path) {
            Ok(source) if memchr::memchr(0, source.text.as_bytes()).is_none() => source,
            Ok(_) => {
                return Scan {
                    error: Some((std::io::ErrorKind::InvalidData, "binary data".into())),
                    ..Scan::default()
                };
            }
            Err(error) => return Scan { error: Some((error.kind(), error.to_string())), ..Scan::default() },
        };
        let (text, paths) = (source.text.as_str(), self.configuration(Some(path)).paths);
        let spells = |finders: &[Finder]| finders.iter().any(|finder| finder.find(text.as_bytes()).is_some());
        let is_main =
            |at: usize| text[..at].trim_end().ends_with("int") && text[at + 4..].trim_start().starts_with('(');
        let mut scan = Scan { names_sycl: spells(&WORDS[..2]), may_launch: spells(&WORDS[2..6]), ..Scan::default() };
        // The header that opens the namespace may not be in view.
        scan.includes_sycl =
            scan.may_launch && api::UNQUALIFIED_USES.iter().any(|words| words.iter().all(|word| text.contains(word)));
        scan.has_main = WORDS[6].find_iter(text.as_bytes()).any(is_main);
        for (name, is_angled) in include_lines(text) {
            scan.includes_sycl |= api::is_sycl_header(name) && !api::is_number_header(name);
            scan.includes.extend(self.resolve_include(path, name, is_angled, &paths));
        }
        scan
    }

    pub(super) fn is_sycl(&self, path: &Path) -> bool {
        if self.scan(path).names_sycl {
            return true;
        }
        let (mut seen, mut queue) = (FxHashSet::from_iter([Arc::<Path>::from(path)]), vec![Arc::<Path>::from(path)]);
        while let Some(next) = queue.pop() {
            let (known, scan) = (self.graph.reaches_sycl.get(&*next).map(|known| *known), self.scan(&next));
            if known.unwrap_or(scan.includes_sycl) {
                self.graph.reaches_sycl.insert(path.into(), true);
                return true;
            }
            queue.extend(
                scan.includes.iter().filter(|include| known.is_none() && seen.insert((*include).clone())).cloned(),
            );
        }
        seen.into_iter().for_each(|file| _ = self.graph.reaches_sycl.insert(file.to_path_buf(), false));
        false
    }

    /// Reads the whole project, the first time.
    fn includers(&self) -> Arc<Includers> {
        let mut includers = self.graph.includers.lock().unwrap_or_else(PoisonError::into_inner);
        let invert = || {
            let mut inverted = Includers::default();
            for file in &self.listing().files {
                let includer = Arc::<Path>::from(file.as_path());
                self.scan(file)
                    .includes
                    .iter()
                    .for_each(|include| inverted.entry(include.clone()).or_default().push(includer.clone()));
            }
            Arc::new(inverted)
        };
        includers.get_or_insert_with(invert).clone()
    }

    pub(super) fn is_included(&self, path: &Path) -> bool {
        self.includers().contains_key(path)
    }

    /// The files that include some files, directly or not, the nearest first.
    pub(super) fn all_includers<'p>(&self, paths: impl IntoIterator<Item = &'p Path>) -> Vec<Arc<Path>> {
        let includers = self.includers();
        let mut found: Vec<Arc<Path>> = paths.into_iter().map(Arc::from).collect();
        let (mut seen, given): (FxHashSet<Arc<Path>>, usize) = (found.iter().cloned().collect(), found.len());
        let mut next = 0;
        while let Some(file) = found.get(next).cloned() {
            found.extend(includers.get(&file).into_iter().flatten().filter(|it| seen.insert((*it).clone())).cloned());
            next += 1;
        }
        found.split_off(given)
    }

    /// The files in a folder that a compiler would be given, sorted.
    pub(super) fn units_in(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let mut units: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(|path| is_unit(path)).collect();
        units.sort();
        units
    }
}
