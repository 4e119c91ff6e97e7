//! Symbols that are defined more than once.

use super::{grouped, listed};
use crate::analysis::Declaration;
use crate::finding::{Edit, Finding, Fix, Safety};
use crate::toolchain::catalogue::MULTIPLE_DEFINITION;
use crate::toolchain::evidence::{Evidence, Fit, fit, user_name};
use crate::toolchain::log::{Seen, Symptom};
use crate::toolchain::paths::{self, file_name};
use crate::toolchain::symbol::Symbol;

struct Duplicate<'a> {
    symbol: Symbol,
    objects: &'a [String],
    seen: &'a Seen<Symptom>,
    /// With the one to change first.
    definitions: Vec<Declaration>,
}

pub fn explain(evidence: &Evidence) -> Vec<Finding> {
    let symptoms = evidence.symptoms(|symptom| match symptom {
        Symptom::Duplicate { symbol, objects, .. } => Some((Symbol::parse(symbol), objects.as_slice())),
        _ => None,
    });
    let distinct =
        grouped(symptoms, |((symbol, _), _)| symbol.key.clone()).into_iter().filter_map(|same| same.into_iter().next());
    let duplicates = distinct.map(|((symbol, objects), seen)| Duplicate {
        definitions: definitions(evidence, &symbol, objects),
        symbol,
        objects,
        seen,
    });
    let file =
        |duplicate: &Duplicate| duplicate.definitions.first().map(|definition| definition.location.path().to_owned());
    grouped(duplicates, file).iter().map(|same| finding(evidence, same)).collect()
}

fn definitions(evidence: &Evidence, symbol: &Symbol, objects: &[String]) -> Vec<Declaration> {
    let is_strong = |found: &Declaration| {
        found.is_definition && !found.is_inline && !(found.is_static && symbol.owner().is_empty())
    };
    let mut found: Vec<Declaration> = evidence
        .declarations(symbol)
        .into_iter()
        .filter(|found| is_strong(found) && fit(found, symbol) != Fit::Different)
        .collect();
    let object_of = |found: &Declaration| {
        let path = found.location.path().to_string_lossy();
        let member = |object: &String| {
            paths::unit_name(object.trim_end_matches(')').rsplit('(').next().unwrap_or(object)).to_owned()
        };
        objects.iter().position(|object| paths::is_translation_unit(&path) && member(object) == paths::unit_name(&path))
    };
    // Other programs of the project may have a function of this name too.
    let in_objects = found.iter().filter(|found| object_of(found).is_some()).count();
    found.retain(|found| in_objects < 2 || object_of(found).is_some());
    found.sort_by_key(|found| (!is_in_header(found), object_of(found).unwrap_or(usize::MAX)));
    found
}

fn is_in_header(definition: &Declaration) -> bool {
    !paths::is_translation_unit(&definition.location.path().to_string_lossy())
}

fn finding(evidence: &Evidence, same: &[Duplicate]) -> Finding {
    let Duplicate { symbol, objects, seen, definitions } = &same[0];
    let (name, location) = (symbol.short(), definitions.first().map(|definition| definition.location.clone()));
    let file =
        location.as_ref().map(|location| file_name(&location.path().to_string_lossy()).to_owned()).unwrap_or_default();
    let mut finding = match definitions.as_slice() {
        [definition, ..] if is_in_header(definition) => {
            let message = format!(
                "`{name}` is defined in the header `{file}` without `inline`, so each source that includes it defines \
                 it again"
            );
            let starts = same.iter().filter_map(|duplicate| duplicate.definitions.first());
            let has_variable = same.iter().any(|duplicate| duplicate.symbol.parameters.is_none());
            let safety = if has_variable || definition.is_sycl_external { Safety::Unsafe } else { Safety::Safe };
            let fix = Fix::new(
                "mark it `inline`",
                safety,
                starts.map(|definition| Edit::before(&definition.start, "inline ")),
            );
            Finding::new(&MULTIPLE_DEFINITION, location, message)
                .help("mark it `inline`, or move the definition to one source file")
                .fix(fix)
        }
        [_] => Finding::new(
            &MULTIPLE_DEFINITION,
            location,
            format!("`{name}` is defined in `{file}`, which reaches the link twice"),
        )
        .help(format!("compile `{file}` once: list it in one place, and include its header instead of itself")),
        [_, other, ..] => Finding::new(
            &MULTIPLE_DEFINITION,
            location,
            format!("`{name}` is defined in more than one source of the same link"),
        )
        .note(other.location.clone(), "the other definition")
        .help("remove or rename one definition, or make each `static`"),
        [] => Finding::new(
            &MULTIPLE_DEFINITION,
            evidence.link(evidence.job(seen), objects.first().map(String::as_str)).location(),
            format!("`{name}` is defined more than once"),
        )
        .help("if it is defined in a header, mark it `inline`; otherwise keep one definition"),
    };
    if matches!(seen.what, Symptom::Duplicate { in_device_code: true, .. }) {
        finding = finding.note(None, "the link of the device code found it first");
    } else if !objects.is_empty() {
        finding = finding.note(None, format!("it is in {}", listed(objects.iter().map(|object| user_name(object)))));
    }
    match same.get(1..).filter(|others| !others.is_empty()) {
        Some(others) => {
            finding.note(None, format!("the same goes for {}", listed(others.iter().map(|other| other.symbol.short()))))
        }
        None => finding,
    }
}
