//! Follows a declaration into the other files of its program. A folder often holds many programs, so a
//! name only crosses to a file beside the caller or the declaration, or to one that sees the declaration.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use typed_arena::Arena;

use super::Analyzer;
use super::files::is_unit;
use super::includes::nearness;
use super::units::Assumed;
use crate::cpp::{Code, Symbol};
use crate::sema::Unit;
use crate::source::SourceFile;
use crate::sycl::engine::Program;

/// Files that are opened in search of one definition.
const MAX_CANDIDATES: usize = 8;

pub(super) struct Linker<'a> {
    pub analyzer: &'a Analyzer,
    pub kept: &'a Arena<Arc<Unit>>,
    pub assumed: &'a Assumed,
    pub focus: &'a Path,
    pub units: RefCell<FxHashMap<PathBuf, Option<&'a Unit>>>,
    /// Every file that was searched, since a definition may be added to it.
    pub searched: RefCell<FxHashMap<PathBuf, Option<Arc<SourceFile>>>>,
    pub folders: RefCell<FxHashMap<PathBuf, Vec<PathBuf>>>,
}

/// Whether a text has the name before a parameter list and a body, or in a macro that may make one.
fn may_define(text: &str, name: &str) -> bool {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    memchr::memmem::find_iter(text.as_bytes(), name).any(|at| {
        let after = &text[at + name.len()..];
        let ends_in_body = || after.bytes().find(|byte| matches!(byte, b';' | b'{')) == Some(b'{');
        !text[..at].ends_with(is_word)
            && !after.starts_with(is_word)
            && (after.trim_start().starts_with('(') && ends_in_body()
                || name.starts_with("operator")
                || !after.trim_start().starts_with('('))
    })
}

impl<'a> Linker<'a> {
    fn mentions(&self, path: &Path, name: &str) -> bool {
        let mut searched = self.searched.borrow_mut();
        let source = searched.entry(path.into()).or_insert_with(|| self.analyzer.files.source(path).ok());
        source.as_ref().is_some_and(|source| {
            may_define(&source.text, if name.starts_with("operator") { "operator" } else { name })
        })
    }

    fn unit(&self, path: &Path) -> Option<&'a Unit> {
        let load = || self.analyzer.unit(path, self.assumed).ok().map(|unit| &**self.kept.alloc(unit));
        *self.units.borrow_mut().entry(path.into()).or_insert_with(load)
    }

    /// Those of some files that declare a name, grouped by their distance from the caller.
    fn groups(&self, files: Vec<PathBuf>, name: Symbol, from: &'a Unit) -> Vec<Vec<&'a Unit>> {
        let caller = &from.main().sources[0].path;
        let has_main = self.analyzer.scan(caller).has_main;
        let is_in_unit = |path: &Path| from.text.read.iter().any(|file| file.source.path == path);
        let mut ranked: Vec<(usize, PathBuf)> =
            files.into_iter().map(|path| (usize::MAX - nearness(caller, &path), path)).collect();
        ranked.sort();
        ranked.dedup();
        ranked.retain(|(_, path)| {
            self.mentions(path, &name) && !is_in_unit(path) && !(has_main && self.analyzer.scan(path).has_main)
        });
        ranked.truncate(MAX_CANDIDATES);
        let units = |group: &[(usize, PathBuf)]| group.iter().filter_map(|(_, path)| self.unit(path)).collect();
        ranked.chunk_by(|one, other| one.0 == other.0).map(units).collect()
    }
}

impl<'a> Program<'a> for Linker<'a> {
    fn units_defining(&self, name: Symbol, declared: Code<'a>, from: &'a Unit, is_wide: bool) -> Vec<Vec<&'a Unit>> {
        let (header, caller) = (&declared.file.sources[0].path, &from.main().sources[0].path);
        let files = match is_wide {
            false => {
                let mut folders = self.folders.borrow_mut();
                let beside = |file: &PathBuf| {
                    file.parent()
                        .map(|it| folders.entry(it.into()).or_insert_with(|| self.analyzer.units_in(it)).clone())
                };
                [header, caller].into_iter().filter_map(beside).flatten().collect()
            }
            // A declaration in a source file is seen by no other, so only the folders below it are searched.
            true if is_unit(header) => {
                let folder = caller
                    .parent()
                    .and_then(Path::parent)
                    .filter(|it| it.starts_with(self.analyzer.root()) && self.analyzer.is_one_program(it))
                    .or(caller.parent());
                self.analyzer
                    .listing()
                    .files
                    .iter()
                    .filter(|it| is_unit(it) && folder.is_some_and(|folder| it.starts_with(folder)))
                    .cloned()
                    .collect()
            }
            true => self
                .analyzer
                .all_includers([header.as_path()])
                .iter()
                .filter(|it| is_unit(it))
                .map(|it| it.to_path_buf())
                .collect(),
        };
        self.groups(files, name, from)
    }

    fn is_whole(&self) -> bool {
        !self.analyzer.options.is_lone_file
    }

    fn is_partial(&self, unit: &Unit) -> bool {
        let main = &unit.main().sources[0].path;
        !is_unit(main)
            || !unit.text.limits.is_empty()
            || unit.text.unread.iter().any(|(.., is_library)| !is_library)
            || !self.analyzer.scan(main).has_main && self.analyzer.is_included(main)
    }

    fn skipped_code_mentions(&self, unit: &Unit, word: &str) -> bool {
        unit.text.skipped.iter().any(|branch| branch.tokens().iter().any(|token| token.is(word)))
    }

    fn wants_notes(&self, code: Code) -> bool {
        code.file.sources[0].path == self.focus
    }
}

impl Analyzer {
    fn is_one_program(&self, folder: &Path) -> bool {
        let listing = self.listing();
        listing
            .files
            .iter()
            .filter(|file| file.starts_with(folder) && is_unit(file) && self.scan(file).has_main)
            .nth(1)
            .is_none()
    }

    /// The other files whose analysis may put findings in these. Reads the whole project.
    pub fn contributors(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        let listing = self.listing();
        let mut reached: FxHashSet<PathBuf> = paths.iter().cloned().collect();
        if listing.files.iter().all(|file| reached.contains(file)) {
            return Vec::new();
        }
        let mut frontier = paths.to_vec();
        while !frontier.is_empty() {
            let includers = self.all_includers(frontier.iter().map(PathBuf::as_path));
            let callers: Vec<PathBuf> =
                frontier.iter().filter(|path| is_unit(path)).flat_map(|path| self.callers_of(path)).collect();
            frontier = includers
                .iter()
                .map(|it| it.to_path_buf())
                .chain(callers)
                .filter(|path| reached.insert(path.clone()))
                .collect();
        }
        paths.iter().for_each(|path| _ = reached.remove(path));
        let mut others: Vec<PathBuf> = reached.into_iter().collect();
        others.sort();
        others
    }

    /// The files that spell a function of this one, and lie near it or share a header with it.
    fn callers_of(&self, path: &Path) -> Vec<PathBuf> {
        let Ok(unit) = self.unit(path, &Assumed::new()) else { return Vec::new() };
        let is_linked = |code: &Code| {
            !code.chunk.is_in_unnamed_namespace
                && !code.tokens()[0].is("static")
                && code.tokens().last().is_some_and(|last| last.is("}"))
        };
        let names: FxHashSet<Symbol> = unit
            .main()
            .codes()
            .filter(is_linked)
            .flat_map(Code::declared_names)
            .filter(|name| *name != "main")
            .collect();
        let declares = |file: &&Arc<crate::cpp::Parsed>| {
            file.names.iter().any(|(name, _)| names.contains(name)) || file.chunks.len() < 4
        };
        let headers: Vec<&Path> =
            unit.text.files.iter().filter(declares).map(|file| file.sources[0].path.as_path()).collect();
        let above = path.parent().into_iter().flat_map(Path::ancestors).take(2).filter(|it| it.starts_with(&self.root));
        let near = above.flat_map(|folder| self.units_in(folder));
        let sharing = self
            .all_includers(headers.iter().copied())
            .into_iter()
            .map(|it| it.to_path_buf())
            .chain(headers.iter().map(|it| it.to_path_buf()));
        let has_main = self.scan(path).has_main;
        let spells = |other: &PathBuf| {
            self.files.source(other).is_ok_and(|it| names.iter().any(|name| it.text.contains(name.as_str())))
        };
        near.chain(sharing)
            .filter(|other| {
                !(names.is_empty() || has_main && self.scan(other).has_main) && self.is_sycl(other) && spells(other)
            })
            .collect()
    }
}
