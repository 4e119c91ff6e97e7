//! Undefined symbols: each gets the first cause that the evidence supports, and each cause gives one finding.

use std::path::PathBuf;

use super::{abi, fsycl, grouped, libraries, loading, order, releases, unlinked, versions};
use crate::analysis::Declaration;
use crate::finding::Finding;
use crate::toolchain::evidence::{Definition, Evidence, Fit, Link, Part, fit, user_name};
use crate::toolchain::log::{Job, Reporter, Symptom, Undefined};
use crate::toolchain::paths;
use crate::toolchain::symbol::Symbol;

const MAX_LINKS: usize = 50;
/// Further symbols of one namespace share the cause of the last that was examined.
const MAX_EXAMINED_OF_EACH_OWNER: usize = 40;
const MAX_EXAMINED: usize = 200;

/// One undefined symbol, and what is known around it.
pub struct Case<'a> {
    pub evidence: &'a Evidence<'a>,
    pub job: &'a Job,
    pub link: &'a Link<'a>,
    pub symbol: &'a Symbol,
    pub seen: &'a Undefined,
    /// Every symbol that is undefined in this link.
    pub all: &'a [Symbol],
    /// What the linked binaries define that is like it.
    pub definitions: Vec<Definition>,
    /// Those of the project's declarations that have its name.
    pub declarations: Vec<Declaration>,
}

/// Symbols with the same rule and key have one cause.
pub struct Cause {
    pub finding: Finding,
    pub key: String,
}

pub fn explain(evidence: &Evidence) -> Vec<Finding> {
    let symptoms =
        evidence.symptoms(|symptom| if let Symptom::Undefined(undefined) = symptom { Some(undefined) } else { None });
    let links = grouped(symptoms, |(undefined, seen)| {
        let user = undefined.user.as_deref().filter(|user| paths::is_object(user));
        (seen.job, user.and_then(paths::cmake_target))
    });
    let mut causes: Vec<(Cause, String)> = Vec::new();
    for references in links.iter().take(MAX_LINKS) {
        let job = evidence.job(references[0].1);
        let distinct: Vec<&Undefined> =
            grouped(references, |(undefined, _)| &undefined.symbol).iter().map(|same| same[0].0).collect();
        let all: Vec<Symbol> = distinct.iter().map(|undefined| Symbol::parse(&undefined.symbol)).collect();
        let link = evidence.link(job, distinct[0].user.as_deref());
        let binaries = searched_binaries(evidence, &link, job, distinct[0], &all);
        let mut examined = 0;
        for owned in grouped(all.iter().zip(distinct), |(symbol, _)| symbol.owner()) {
            for (index, (symbol, seen)) in owned.into_iter().enumerate() {
                let cause =
                    match causes.last().filter(|_| index >= MAX_EXAMINED_OF_EACH_OWNER || examined >= MAX_EXAMINED) {
                        Some((last, _)) => Cause { finding: last.finding.clone(), key: last.key.clone() },
                        None => {
                            examined += 1;
                            let definitions = binaries
                                .iter()
                                .flat_map(|(input, path)| evidence.definitions_in(path, *input, symbol))
                                .collect();
                            let is_foreign = symbol.is_sycl() || symbol.owner() == "std";
                            let declarations = if is_foreign { Vec::new() } else { evidence.declarations(symbol) };
                            Case { evidence, job, link: &link, symbol, seen, all: &all, definitions, declarations }
                                .cause()
                        }
                    };
                causes.push((cause, symbol.short()));
            }
        }
    }
    grouped(causes, |(cause, _)| (cause.finding.rule.clone(), cause.key.clone())).into_iter().filter_map(join).collect()
}

/// The files in which a symbol was looked for, each with its place among the inputs.
fn searched_binaries(
    evidence: &Evidence,
    link: &Link,
    job: &Job,
    first: &Undefined,
    all: &[Symbol],
) -> Vec<(usize, PathBuf)> {
    if first.reporter == Reporter::Loader {
        return loading::libraries(evidence, job, first.user.as_deref())
            .into_iter()
            .map(|path| (usize::MAX, path))
            .collect();
    }
    let inputs = link.inputs.iter().enumerate().filter_map(|(index, input)| Some((index, input.path.clone()?)));
    let runtime = all.iter().any(Symbol::is_sycl).then(|| releases::linked_runtime(evidence, link, job)).flatten();
    inputs
        .filter(|(_, path)| !paths::is_translation_unit(&path.to_string_lossy()))
        .chain(runtime.map(|path| (usize::MAX, path)))
        .collect()
}

fn join(same: Vec<(Cause, String)>) -> Option<Finding> {
    let names: Vec<String> = grouped(&same, |(_, name)| name).iter().skip(1).map(|group| group[0].1.clone()).collect();
    let mut causes = same.into_iter().map(|(cause, _)| cause.finding);
    let mut finding = causes.next()?;
    let others = grouped(
        causes.filter_map(|other| other.location).filter(|at| Some(at) != finding.location.as_ref()),
        super::spot,
    );
    for location in others.into_iter().take(8).filter_map(|same| same.into_iter().next()) {
        finding = finding.note(location, "the same applies here");
    }
    Some(match names.as_slice() {
        [] => finding,
        [one] => finding.note(None, format!("`{one}` is undefined for the same reason")),
        [one, ..] => finding
            .note(None, format!("{} more symbols are undefined for the same reason, such as `{one}`", names.len())),
    })
}

impl Case<'_> {
    fn cause(&self) -> Cause {
        let causes = [
            versions::too_old_for_symbol,
            versions::opencl_for_symbol,
            abi::explain,
            releases::explain,
            fsycl::at_link,
            order::explain,
            libraries::missing,
        ];
        causes.iter().find_map(|cause| cause(self)).unwrap_or_else(|| unlinked::explain(self))
    }

    /// The binary that has exactly this symbol.
    pub fn exact_definition(&self) -> Option<&Definition> {
        self.definitions.iter().find(|definition| definition.symbol.abi == self.symbol.abi)
    }

    /// The definitions in the sources that may be this symbol's, the best first.
    pub fn source_definitions(&self) -> Vec<&Declaration> {
        let best_declaration = self
            .declarations
            .iter()
            .filter(|declared| !declared.is_definition)
            .map(|declared| fit(declared, self.symbol))
            .max();
        // Types that only may be aliases do not count when a declaration has the very types, and the definition differs.
        let least = if best_declaration == Some(Fit::Same) { Fit::Same } else { Fit::Possible };
        let is_c = |declared: &Declaration| {
            declared.is_extern_c || paths::extension(&declared.location.path().to_string_lossy()) == "c"
        };
        let has_same_linkage = |declared: &Declaration| match (&self.symbol.parameters, &declared.parameters) {
            (Some(_), _) => !is_c(declared),
            (None, Some(_)) => {
                is_c(declared)
                    || self.declarations.iter().any(|other| {
                        other.is_extern_c && other.location.path().file_stem() == declared.location.path().file_stem()
                    })
            }
            (None, None) => true,
        };
        let definitions =
            self.declarations.iter().filter(|declared| declared.is_definition && has_same_linkage(declared));
        let mut fitting: Vec<&Declaration> =
            definitions.filter(|declared| fit(declared, self.symbol) >= least).collect();
        fitting.sort_by_key(|declared| {
            (self.part_with(declared).is_none(), std::cmp::Reverse(fit(declared, self.symbol)))
        });
        fitting
    }

    pub fn part_with(&self, declaration: &Declaration) -> Option<&Part> {
        self.link.parts.iter().find(|part| part.is_source(declaration.location.path()))
    }

    pub fn user_is_shared_library(&self) -> bool {
        self.seen.user.as_deref().is_some_and(paths::is_shared_library)
    }

    /// What a message calls the code that needs it.
    pub fn user(&self) -> String {
        let part =
            self.seen.user.as_deref().filter(|user| paths::is_object(user)).and_then(|user| self.link.part_of(user));
        let name = part.map(|part| paths::file_name(&part.source)).or(self
            .seen
            .user
            .as_deref()
            .map(user_name)
            .filter(|name| !is_temporary(name)));
        name.map_or_else(|| self.link.name(), |name| format!("`{name}`"))
    }

    /// The other undefined symbols of its namespace.
    pub fn siblings(&self) -> impl Iterator<Item = &Symbol> {
        self.all.iter().filter(|other| other.owner() == self.symbol.owner() || other.is_sycl() && self.symbol.is_sycl())
    }
}

/// GCC's `ccyKi5uB.o`, and Clang's `main-27e51e.o`.
fn is_temporary(name: &str) -> bool {
    paths::is_object(name)
        && (name.len() == 10 && name.starts_with("cc") || name[paths::unit_name(name).len()..].starts_with('-'))
}

impl Cause {
    /// For a rule that has one cause in each place.
    pub fn at_its_place(finding: Finding) -> Self {
        let key = finding.location.as_ref().map(|at| format!("{}:{}", at.path().display(), at.range.start));
        Self { key: key.unwrap_or_default(), finding }
    }

    pub fn keyed(key: impl Into<String>, finding: Finding) -> Self {
        Self { key: key.into(), finding }
    }
}
