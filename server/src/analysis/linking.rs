//! Follows a declaration into the other files of its program. A folder often holds many programs, so a
//! name only crosses to a file beside the caller or the declaration, or to one that sees the declaration.

use std::cell::{RefCell, RefMut};
use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use typed_arena::Arena;

use super::Analyzer;
use super::files::is_unit;
use super::includes::nearness;
use super::units::Assumed;
use super::words::{Mention, Words};
use crate::cpp::{Code, Parsed, Symbol};
use crate::sema::{Same, Unit};
use crate::sycl::engine::{Groups, Program};

/// Files that are opened in search of one definition.
const MAX_CANDIDATES: usize = 8;

pub(super) struct Linker<'a> {
    pub analyzer: &'a Analyzer,
    pub kept: &'a Arena<Arc<Unit>>,
    pub assumed: &'a Assumed,
    pub focus: &'a Path,
    /// No other unit is opened.
    pub is_alone: bool,
    pub units: RefCell<FxHashMap<PathBuf, Option<&'a Arc<Unit>>>>,
    /// Every file that was searched, since a definition may be added to it.
    pub searched: RefCell<FxHashSet<Arc<Path>>>,
    pub candidates: RefCell<FxHashMap<Search<'a>, Vec<Candidate>>>,
}

/// The file with a declaration, the caller's unit, and whether to look beyond their folders.
type Search<'a> = (Same<'a, Parsed>, Same<'a, Unit>, bool);

pub(super) struct Candidate {
    nearness: usize,
    path: Arc<Path>,
    words: Arc<Words>,
}

impl<'a> Linker<'a> {
    fn unit(&self, path: &Path) -> Option<&'a Unit> {
        let load = || self.analyzer.unit(path, self.assumed).ok().map(|unit| &*self.kept.alloc(unit));
        let known = self.units.borrow().get(path).copied();
        known.unwrap_or_else(|| *self.units.borrow_mut().entry(path.into()).or_insert_with(load)).map(|unit| &**unit)
    }

    fn candidates(&self, declared: Code<'a>, from: &'a Unit, is_wide: bool) -> RefMut<'_, Vec<Candidate>> {
        let search = (Same(declared.file), Same(from), is_wide);
        RefMut::map(self.candidates.borrow_mut(), |known| {
            known.entry(search).or_insert_with_key(|search| self.find_candidates(search))
        })
    }

    /// The files that may be linked with the caller.
    fn find_candidates(&self, &(declaring, from, is_wide): &Search<'a>) -> Vec<Candidate> {
        let analyzer = self.analyzer;
        let (header, caller) = (&declaring.0.sources[0].path, &from.0.main().sources[0].path);
        let files: Vec<Arc<Path>> = match is_wide {
            false => {
                let folders = [header.parent().filter(|&it| Some(it) != caller.parent()), caller.parent()];
                folders.into_iter().flatten().flat_map(|folder| analyzer.units_in(folder)).map(Arc::from).collect()
            }
            // A declaration in a source file is seen by no other, so only the folders below it are searched.
            true if is_unit(header) => {
                let above = caller.ancestors().nth(2);
                let above = above.filter(|it| it.starts_with(analyzer.root()) && analyzer.is_one_program(it));
                let (folder, listing) = (above.or(caller.parent()), analyzer.listing());
                folder.into_iter().flat_map(|folder| listing.under(folder)).map(|it| it.as_path().into()).collect()
            }
            true => analyzer.all_includers([header.as_path()]),
        };
        let files = files.into_iter().filter(|path| is_unit(path));
        let has_main = analyzer.scan(caller).has_main;
        let in_unit: FxHashSet<&Path> = from.0.text.read.iter().map(|file| &*file.source.path).collect();
        let mut searched = self.searched.borrow_mut();
        let mut candidates: Vec<Candidate> = files
            .inspect(|path| _ = searched.insert(path.clone()))
            .filter(|path| !(in_unit.contains(&**path) || has_main && analyzer.scan(path).has_main))
            .map(|path| Candidate { nearness: nearness(caller, &path), words: analyzer.words(&path), path })
            .collect();
        candidates.sort_by(|one, other| one.path.cmp(&other.path));
        candidates
    }
}

impl<'a> Program<'a> for Linker<'a> {
    fn units_defining(&'a self, name: Symbol, declared: Code<'a>, from: &'a Unit, is_wide: bool) -> Groups<'a> {
        if self.is_alone {
            return Box::new(std::iter::empty());
        }
        let candidates = self.candidates(declared, from, is_wide);
        let ranked = |it: &Candidate| {
            Some(((it.words.mention(&name).filter(|it| *it > Mention::Call)?, it.nearness), it.path.clone()))
        };
        let mut defining: Vec<_> = candidates.iter().filter_map(ranked).collect();
        defining.sort_by_key(|(rank, _)| Reverse(*rank));
        defining.truncate(MAX_CANDIDATES);
        let groups: Vec<_> = defining.chunk_by(|one, other| one.0 == other.0).map(<[_]>::to_vec).collect();
        Box::new(groups.into_iter().map(|group| group.iter().filter_map(|(_, path)| self.unit(path)).collect()))
    }

    fn may_paste(&self, name: Symbol, declared: Code<'a>, from: &'a Unit) -> bool {
        let pastes = |candidate: &Candidate| candidate.words.may_paste(&name);
        [false, true].into_iter().any(|is_wide| self.candidates(declared, from, is_wide).iter().any(pastes))
    }

    fn is_whole(&self) -> bool {
        !self.is_alone && !self.analyzer.options.is_lone_file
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
        self.listing().under(folder).iter().filter(|file| is_unit(file) && self.scan(file).has_main).nth(1).is_none()
    }
}
