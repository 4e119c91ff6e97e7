//! The text of files, from editors' buffers or the disk, and their tokens.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use crate::cpp::preprocess::Lexed;
use crate::source::SourceFile;

/// Once more source than this is held in parsed form, the files that were used longest ago are dropped.
const MAX_CACHED_BYTES: usize = 3 << 20;

/// So is a file that none of this many analyses in a row has used.
const MAX_IDLE_ANALYSES: u64 = 64;

const UNIT_EXTENSIONS: [&str; 5] = ["cpp", "cc", "cxx", "c++", "c"];
const OTHER_EXTENSIONS: [&str; 9] = ["sycl", "h", "hh", "hpp", "hxx", "inl", "inc", "ipp", "tpp"];

fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension().is_some_and(|extension| known.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

pub fn is_source_file(path: &Path) -> bool {
    is_unit(path) || has_extension(path, &OTHER_EXTENSIONS)
}

/// A file that a compiler is given, as against one that is included.
pub(super) fn is_unit(path: &Path) -> bool {
    has_extension(path, &UNIT_EXTENSIONS)
}

/// The C and C++ files under a folder that git does not ignore, sorted.
pub fn source_files(folder: &Path) -> Vec<PathBuf> {
    let entries = ignore::WalkBuilder::new(folder).require_git(false).build().flatten();
    let files = entries.filter(|entry| entry.file_type().is_none_or(|kind| !kind.is_dir()));
    let mut files: Vec<PathBuf> = files.map(ignore::DirEntry::into_path).filter(|path| is_source_file(path)).collect();
    files.sort();
    files
}

pub(super) type PathMap<T> = DashMap<PathBuf, T, FxBuildHasher>;

#[derive(Default)]
pub(super) struct Files {
    buffers: PathMap<Arc<SourceFile>>,
    lexed: PathMap<Cached>,
    analyses: AtomicU64,
    cached_bytes: AtomicUsize,
}

struct Cached {
    lexed: Arc<Lexed>,
    /// A stale entry stays, to lend its unchanged declarations to the next version.
    is_stale: bool,
    last_used: u64,
}

impl Files {
    pub fn set_buffer(&self, path: &Path, text: Option<String>) {
        match text {
            Some(text) => drop(self.buffers.insert(path.into(), SourceFile::new(path, text))),
            None => drop(self.buffers.remove(path)),
        }
    }

    pub fn forget(&self, path: &Path) {
        self.lexed.alter(path, |_, cached| Cached { is_stale: true, ..cached });
    }

    pub fn is_open(&self, path: &Path) -> bool {
        self.buffers.contains_key(path)
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.buffers.contains_key(path) || path.is_file()
    }

    pub fn source(&self, path: &Path) -> io::Result<Arc<SourceFile>> {
        self.buffers.get(path).map(|buffer| buffer.clone()).map_or_else(|| SourceFile::read(path), Ok)
    }

    pub fn is_current(&self, lexed: &Arc<Lexed>) -> bool {
        self.lexed.get(&lexed.source.path).is_some_and(|cached| !cached.is_stale && Arc::ptr_eq(&cached.lexed, lexed))
    }

    pub fn lexed(&self, path: &Path) -> io::Result<Arc<Lexed>> {
        let last_used = self.analyses.load(Ordering::Relaxed);
        if let Some(mut cached) = self.lexed.get_mut(path).filter(|cached| !cached.is_stale) {
            cached.last_used = last_used;
            return Ok(cached.lexed.clone());
        }
        // The entry stays locked while the file is read, so a change cannot slip in between.
        let entry = self.lexed.entry(path.into());
        let previous = match &entry {
            dashmap::Entry::Occupied(cached) if !cached.get().is_stale => return Ok(cached.get().lexed.clone()),
            dashmap::Entry::Occupied(cached) => Some(cached.get().lexed.clone()),
            dashmap::Entry::Vacant(_) => None,
        };
        let lexed = Arc::new(Lexed::new(self.source(path)?, previous.as_deref()));
        entry.insert(Cached { lexed: lexed.clone(), is_stale: false, last_used });
        self.cached_bytes.fetch_add(lexed.source.text.len(), Ordering::Relaxed);
        self.cached_bytes.fetch_sub(previous.map_or(0, |previous| previous.source.text.len()), Ordering::Relaxed);
        Ok(lexed)
    }

    /// Call it between analyses: one of them must see one version of each file.
    pub fn trim(&self) {
        let now = self.analyses.fetch_add(1, Ordering::Relaxed);
        let oldest_kept = if self.cached_bytes.load(Ordering::Relaxed) > MAX_CACHED_BYTES {
            let mut ages: Vec<u64> = self.lexed.iter().map(|cached| cached.last_used).collect();
            ages.sort_unstable();
            ages.get(ages.len() / 3).map_or(0, |age| now.min(age + 1))
        } else if now.is_multiple_of(MAX_IDLE_ANALYSES / 4) {
            now.saturating_sub(MAX_IDLE_ANALYSES)
        } else {
            return;
        };
        self.lexed.retain(|path, cached| {
            let is_kept = cached.last_used >= oldest_kept
                || Arc::strong_count(&cached.lexed) > 1
                || self.buffers.contains_key(path);
            self.cached_bytes.fetch_sub(if is_kept { 0 } else { cached.lexed.source.text.len() }, Ordering::Relaxed);
            is_kept
        });
    }
}
