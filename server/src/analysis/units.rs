//! Preprocesses translation units, and keeps the latest few and those of open files.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, Weak};

use rustc_hash::FxHashMap;

use super::Analyzer;
use super::configuration::SearchPaths;
use crate::cpp::Symbol;
use crate::cpp::preprocess::{Header, Headers, Lexed, preprocess};
use crate::sema::Unit;
use crate::source::SourceFile;
use crate::sycl::api;

const MAX_UNITS: usize = 12;
pub(super) const DEVICE_PASS: &str = "__SYCL_DEVICE_ONLY__";

/// Macros that are taken to be defined, beyond those of the build.
pub(super) type Assumed = Vec<(Symbol, i64)>;

#[derive(Default)]
pub(super) struct Units(Mutex<Cache>);

#[derive(Default)]
struct Cache {
    alive: FxHashMap<(PathBuf, Assumed), Weak<Unit>>,
    latest: VecDeque<Arc<Unit>>,
    /// What the last analysis of each open file used, since the next edit needs it all again.
    pinned: FxHashMap<PathBuf, Vec<Arc<Unit>>>,
}

impl Units {
    fn lock(&self) -> MutexGuard<'_, Cache> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn clear(&self) {
        *self.lock() = Cache::default();
    }

    /// Replaces the units that are kept for a file.
    pub fn pin(&self, path: &Path, units: Vec<Arc<Unit>>) {
        let mut cache = self.lock();
        let replaced =
            if units.is_empty() { cache.pinned.remove(path) } else { cache.pinned.insert(path.into(), units) };
        drop((cache, replaced));
    }

    fn insert(&self, key: (PathBuf, Assumed), unit: &Arc<Unit>) {
        let mut cache = self.lock();
        if cache.alive.len() == cache.alive.capacity() {
            cache.alive.retain(|_, unit| unit.strong_count() > 0);
        }
        if let Some(stale) = cache.alive.insert(key, Arc::downgrade(unit)) {
            cache.latest.retain(|unit| Arc::as_ptr(unit) != stale.as_ptr());
        }
        cache.latest.push_front(unit.clone());
        let evicted = (cache.latest.len() > MAX_UNITS).then(|| cache.latest.pop_back());
        drop((cache, evicted));
    }
}

struct ProjectHeaders<'p> {
    analyzer: &'p Analyzer,
    paths: &'p SearchPaths,
    /// One unit sees one version of each file, whatever is edited meanwhile.
    seen: RefCell<FxHashMap<OsString, Option<Arc<Lexed>>>>,
}

impl Headers for ProjectHeaders<'_> {
    fn find(&self, includer: &Path, name: &str, is_angled: bool) -> Header {
        let read = |path: Arc<Path>| {
            let known = self.seen.borrow().get(path.as_os_str()).cloned();
            known.unwrap_or_else(|| {
                let lexed = self.analyzer.files.lexed(&path).ok();
                self.seen.borrow_mut().insert(path.as_os_str().into(), lexed.clone());
                lexed
            })
        };
        match self.analyzer.resolve_include(includer, name, is_angled, self.paths).and_then(read) {
            Some(header) => Header::Project(header),
            None if api::is_library_header(name) || api::is_sycl_header(name) => Header::Library,
            None => Header::Missing,
        }
    }
}

fn prelude(text: String) -> Arc<Lexed> {
    Arc::new(Lexed::new(SourceFile::new("(predefined)", text), None))
}

impl Analyzer {
    pub(super) fn unit(&self, path: &Path, assumed: &Assumed) -> io::Result<Arc<Unit>> {
        static PREDEFINED: LazyLock<Arc<Lexed>> = LazyLock::new(|| prelude(api::PREDEFINED.into()));
        let key = (path.to_path_buf(), assumed.clone());
        let cached = self.units.lock().alive.get(&key).and_then(Weak::upgrade);
        if let Some(unit) = cached.filter(|unit| unit.text.read.iter().all(|file| self.files.is_current(file))) {
            return Ok(unit);
        }
        let configuration = self.configuration(Some(path));
        let main = self.files.lexed(path)?;
        let seen = RefCell::new(FxHashMap::from_iter([(path.into(), Some(main.clone()))]));
        let headers = ProjectHeaders { analyzer: self, paths: &configuration.paths, seen };
        let defines = assumed
            .iter()
            .fold(configuration.prelude.clone(), |text, (name, value)| format!("{text}#define {name} {value}\n"));
        let unit = Arc::new(Unit::new(preprocess(&main, &[PREDEFINED.clone(), prelude(defines)], &headers)));
        self.units.insert(key, &unit);
        Ok(unit)
    }
}
