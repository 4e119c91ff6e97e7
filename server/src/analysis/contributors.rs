//! Finds the files whose analysis may put findings in some others: those that include them, and those
//! with a chain of calls into them. The chain is followed by name, one declaration at a time.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use ustr::UstrSet;

use super::Analyzer;
use super::files::is_unit;
use super::units::Assumed;
use crate::cpp::ir::{Decl, DeclKind, Specifiers};
use crate::cpp::{Code, Symbol, recurse};
use crate::sema::Unit;

impl Analyzer {
    /// The other files whose analysis may put findings in these. May read the whole project.
    pub fn contributors(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        let given: FxHashSet<&Path> = paths.iter().map(PathBuf::as_path).collect();
        if paths.iter().all(|path| self.is_closed_program(path)) {
            return Vec::new();
        }
        let listing = self.listing();
        let outside = listing.files.par_iter().filter(|file| !given.contains(file.as_path()));
        if outside.filter(|file| self.may_be_sycl(file)).count() == 0 {
            return Vec::new();
        }
        let includers = self.all_includers(given.iter().copied());
        let mut found: FxHashSet<PathBuf> = includers.iter().map(|it| it.to_path_buf()).collect();
        // The names by which each file was reached. A given file is a target as a whole.
        let mut sought: FxHashMap<PathBuf, UstrSet> = FxHashMap::default();
        let mut frontier: Vec<(PathBuf, Option<UstrSet>)> = paths.iter().map(|path| (path.clone(), None)).collect();
        while !frontier.is_empty() {
            let callers = |(path, names): &(PathBuf, Option<UstrSet>)| self.callers_of(path, names.as_ref(), &given);
            let mut grown = FxHashSet::default();
            for (caller, names) in frontier.par_iter().flat_map_iter(callers).collect::<Vec<_>>() {
                let known = sought.entry(caller.clone()).or_default();
                if names.into_iter().filter(|&name| known.insert(name)).count() > 0 {
                    grown.insert(caller);
                }
            }
            frontier = grown.into_iter().map(|path| (path.clone(), Some(sought[&path].clone()))).collect();
        }
        found.extend(sought.into_keys());
        let mut found: Vec<PathBuf> = found.into_iter().collect();
        found.sort();
        found
    }

    fn may_be_sycl(&self, path: &Path) -> bool {
        self.is_sycl(path) || self.scan(path).may_launch || self.configuration(Some(path)).is_sycl
    }

    /// A file with `main` whose functions no header declares and no file near it spells.
    fn is_closed_program(&self, path: &Path) -> bool {
        if !is_unit(path) || !self.scan(path).has_main {
            return false;
        }
        self.unit(path, &Assumed::new()).is_ok_and(|unit| {
            let names = entrances(&unit, None);
            let calls_it = |other: &PathBuf| {
                !self.scan(other).has_main && names.iter().any(|name| self.words(other).contains(name))
            };
            names.is_empty()
                || declaring_headers(&unit, &names).next().is_none() && !self.near(path).any(|it| calls_it(&it))
        })
    }

    fn near(&self, path: &Path) -> impl Iterator<Item = PathBuf> {
        let folders = path.ancestors().skip(1).take(2).filter(|folder| folder.starts_with(&self.root));
        folders.flat_map(|folder| self.units_in(folder))
    }

    /// The files that lie near this one or see its declarations, each with the entrances that it spells.
    fn callers_of(
        &self,
        path: &Path,
        targets: Option<&UstrSet>,
        given: &FxHashSet<&Path>,
    ) -> Vec<(PathBuf, Vec<Symbol>)> {
        let Ok(unit) = self.unit(path, &Assumed::new()) else { return Vec::new() };
        let names = entrances(&unit, targets);
        if names.is_empty() {
            return Vec::new();
        }
        let headers: Vec<&Path> = declaring_headers(&unit, &names).collect();
        let includers = self.all_includers(headers.iter().copied().chain([path]));
        let sharing = includers.iter().map(|it| &**it).chain(headers).map(Path::to_path_buf);
        let has_main = self.scan(path).has_main;
        let may_call = |other: &PathBuf| {
            other != path
                && !given.contains(other.as_path())
                && !(has_main && self.scan(other).has_main)
                && self.is_sycl(other)
        };
        let spelt = |other: PathBuf| {
            let words = self.words(&other);
            let spelt: Vec<Symbol> = names.iter().copied().filter(|name| words.contains(name)).collect();
            (!spelt.is_empty()).then_some((other, spelt))
        };
        self.near(path).chain(sharing).filter(may_call).filter_map(spelt).collect()
    }
}

fn declaring_headers<'u>(unit: &'u Unit, names: &UstrSet) -> impl Iterator<Item = &'u Path> {
    let files: FxHashSet<&Path> =
        names.iter().flat_map(|&name| unit.chunks_naming(name)).map(|code| &*code.file.sources[0].path).collect();
    files.into_iter().filter(|file| *file != unit.main().sources[0].path)
}

/// The names by which other files reach the code of this one that uses some targets, or any of its code.
fn entrances(unit: &Unit, targets: Option<&UstrSet>) -> UstrSet {
    let (file, path) = (unit.main(), &unit.main().sources[0].path);
    let own = unit.text.read.iter().find(|lexed| lexed.source.path == *path);
    let mut skipped = unit.text.skipped.iter().filter(|branch| branch.location.path() == path);
    let targets = targets.filter(|targets| !skipped.any(|it| it.tokens().iter().any(|it| targets.contains(&it.text))));
    let (mut reached, mut open) = (targets.cloned().unwrap_or_default(), UstrSet::default());
    let mut unreached: Vec<Code> = file.codes().filter(|code| code.tokens().iter().any(|it| it.is("{"))).collect();
    loop {
        let uses = |code: &mut Code| targets.is_none() || code.tokens().iter().any(|it| reached.contains(&it.text));
        let users: Vec<Code> = unreached.extract_if(.., uses).collect();
        if users.is_empty() {
            break;
        }
        for code in users {
            for decl in code.declarations() {
                let is_internal = decl.is(Specifiers::STATIC) || code.chunk.is_in_unnamed_namespace;
                let is_open = !is_unit(path) || !is_internal && decl.function().is_some();
                callable_names(decl, &mut |name| {
                    reached.insert(name);
                    open.extend((is_open && name != "main").then_some(name));
                });
            }
        }
    }
    open.extend(own.into_iter().filter(|_| !is_unit(path)).flat_map(|lexed| lexed.macros_using(&reached)));
    open
}

/// Constructors, destructors and member operators are called under the name of their class.
fn callable_names(decl: &Decl, found: &mut dyn FnMut(Symbol)) {
    match &decl.kind {
        DeclKind::Class(class) => {
            found(decl.name);
            let is_named = |it: &&Decl| it.class().is_some() || it.function().is_some() && !is_implicit(it);
            class.members.iter().filter(is_named).for_each(|member| recurse(|| callable_names(member, found)));
        }
        _ if is_implicit(decl) => found(decl.qualifier().last().map_or(decl.name, |class| class.name)),
        _ => found(decl.name),
    }
}

fn is_implicit(decl: &Decl) -> bool {
    decl.name == "~" || decl.name.starts_with("operator")
}
