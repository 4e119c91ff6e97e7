//! Libraries that a link names before the code that needs them.

use super::owners::{known_owner, mark};
use super::undefined::{Case, Cause};
use crate::finding::{Edit, Finding};
use crate::toolchain::catalogue::LINK_ORDER;
use crate::toolchain::log::Reporter;
use crate::toolchain::paths::{self, file_name, library_name};

/// Whether a library is only named before the code that uses it, for a linker that cares.
pub fn comes_too_early(case: &Case, library: &str) -> bool {
    let last = case
        .link
        .inputs
        .iter()
        .rposition(|input| !is_code(&input.word) && library_name(&input.word) == library_name(library));
    let is_grouped = case.link.command.as_ref().is_some_and(|command| {
        command.words.iter().any(|word| word.contains("--start-group") || word.contains("whole-archive"))
    });
    let is_implied = library == "-lsycl" && case.link.command.as_ref().is_some_and(|command| command.has_fsycl());
    case.seen.reporter == Reporter::Gnu
        && !is_grouped
        && !is_implied
        && last.zip(user_position(case)).is_some_and(|(library, user)| library < user)
}

fn user_position(case: &Case) -> Option<usize> {
    let named = [case.seen.user.as_deref(), case.seen.source.as_ref().map(|source| source.file.as_str())];
    let position = named.into_iter().flatten().find_map(|name| case.link.position(name));
    position.or_else(|| case.link.inputs.iter().position(|input| is_code(&input.word)))
}

fn is_code(word: &str) -> bool {
    paths::is_object(word) || paths::is_translation_unit(word)
}

pub fn explain(case: &Case) -> Option<Cause> {
    let link = case.link;
    let by_binary = case.exact_definition().and_then(|definition| link.inputs.get(definition.input));
    let by_source = || {
        link.inputs.get(
            case.part_with(case.source_definitions().first().filter(|found| !found.is_template && !found.is_static)?)?
                .input,
        )
    };
    let by_name = || {
        link.inputs.get(link.position(if case.symbol.is_sycl() {
            "-lsycl"
        } else {
            mark(link, known_owner(case)?)?
        })?)
    };
    // A library before every object cannot have served any of them.
    let by_place = || {
        let is_unknown =
            case.declarations.iter().all(|declared| !declared.is_definition) && known_owner(case).is_none();
        let early = link.inputs.iter().take_while(|input| !is_code(&input.word));
        early
            .filter(|input| {
                is_unknown
                    && input.path.is_none()
                    && !matches!(library_name(&input.word), "m" | "dl" | "rt" | "pthread")
            })
            .last()
    };
    let library =
        by_binary.or_else(by_source).or_else(by_name).or_else(by_place).filter(|input| !is_code(&input.word))?;
    comes_too_early(case, &library.word).then_some(())?;
    let user = &link.inputs[user_position(case)?].word;
    let (early, late) = (file_name(&library.word), file_name(user));
    let likely = if by_binary.or_else(by_source).is_some() { "" } else { "likely " };
    let message = format!(
        "`{early}` comes before `{late}` on the link line, so the linker has {likely}passed it when `{}` is needed",
        case.symbol.short()
    );
    let written = link.written(&library.word);
    let mut finding = Finding::new(&LINK_ORDER, written.map(|word| word.location.clone()).or(link.location()), message);
    finding = match by_binary.and_then(|input| input.path.as_ref()) {
        Some(path) => finding.note(None, format!("`{}` defines it", case.evidence.shown(path))),
        None => match case.source_definitions().first() {
            Some(definition) => finding.note(definition.location.clone(), format!("it is defined here, in `{early}`")),
            None => finding.note(None, format!("`nm -C` on `{early}` would prove it, by showing the symbol")),
        },
    };
    let script = case.evidence.script();
    if let Some((user, library)) =
        script.target(user).zip(script.target(&library.word)).filter(|_| script.is_cmake && !is_code(user))
    {
        let line = script.linking(user, &library.name);
        let fix = script.add_after(&user.link.location, std::slice::from_ref(&line));
        return Some(Cause::at_its_place(
            finding.help(format!("declare the dependency, and CMake orders the two: `{line}`")).fix(fix),
        ));
    }
    let swap = written.zip(link.written(user).filter(|_| !is_code(user))).filter(|(early, late)| {
        early.location < late.location
            && script.statement_at(&early.location).is_some_and(|line| line.location.contains(&late.location))
    });
    let fix = swap.and_then(|(early, late)| {
        let mut fix = script
            .remove(&early.location, format!("move `{}` after `{}`", early.location.text(), late.location.text()))?;
        fix.edits.push(Edit::after(&late.location, format!(" {}", early.location.text())));
        Some(fix)
    });
    Some(Cause::at_its_place(finding.help(format!("put users first: `{late} {early}`")).fix(fix)))
}
