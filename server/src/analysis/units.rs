//! Preprocesses translation units, and keeps the latest few.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::Analyzer;
use super::configuration::SearchPaths;
use crate::cpp::Symbol;
use crate::cpp::preprocess::{Header, Headers, Lexed, preprocess};
use crate::sema::Unit;
use crate::source::SourceFile;
use crate::sycl::api;

const MAX_UNITS: usize = 24;
pub(super) const DEVICE_PASS: &str = "__SYCL_DEVICE_ONLY__";

/// Macros that are taken to be defined, beyond those of the build.
pub(super) type Assumed = Vec<(Symbol, i64)>;

#[derive(Default)]
pub(super) struct Units(Mutex<VecDeque<(PathBuf, Assumed, Arc<Unit>)>>);

impl Units {
    pub fn clear(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }
}

struct ProjectHeaders<'p> {
    analyzer: &'p Analyzer,
    paths: &'p SearchPaths,
    /// One unit sees one version of each file, whatever is edited meanwhile.
    seen: RefCell<FxHashMap<Arc<Path>, Option<Arc<Lexed>>>>,
}

impl Headers for ProjectHeaders<'_> {
    fn find(&self, includer: &Path, name: &str, is_angled: bool) -> Header {
        let read = |path: Arc<Path>| {
            self.seen.borrow_mut().entry(path).or_insert_with_key(|path| self.analyzer.files.lexed(path).ok()).clone()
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
        let lock = || self.units.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_wanted =
            |(known, macros, _): &(PathBuf, Assumed, _)| known.as_os_str() == path.as_os_str() && macros == assumed;
        let cached = lock().iter().find(|entry| is_wanted(entry)).map(|(.., unit)| unit.clone());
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
        let mut units = lock();
        units.retain(|entry| !is_wanted(entry));
        units.push_front((path.into(), assumed.clone(), unit.clone()));
        let evicted = (units.len() > MAX_UNITS).then(|| units.pop_back());
        drop((units, evicted));
        Ok(unit)
    }
}
