//! The compiler's own errors and warnings, moved to the project's lines.

use super::{fsycl, kernels, on_same_line, releases};
use crate::finding::{Finding, Severity};
use crate::source::Location;
use crate::toolchain::catalogue::{COMPILER_ERROR, COMPILER_WARNING, MIXED_TOOLCHAINS};
use crate::toolchain::evidence::{Evidence, Installation};
use crate::toolchain::log::{Diagnostic, Place, Seen, Symptom};
use crate::toolchain::paths::{self, file_name};

const MAX_TEXT_BYTES: usize = 500;

/// What a compiler says of the hazards that the source rules find too.
const REPEATS: [&str; 22] = [
    "SYCL kernel",
    "SYCL_EXTERNAL",
    "device copyable",
    "device_copyable",
    "kernel parameter",
    "kernel function",
    "kernel name",
    "kernel lambda",
    "kernel must",
    "is not supported on this target",
    "not supported in",
    "does not support it",
    "zero-length arrays",
    "variable length array",
    "deprecated",
    "no member named",
    "no type named",
    "no template named",
    "has no member",
    "read-only",
    "cannot assign",
    "same mangled name",
];

pub fn explain(evidence: &Evidence, source_findings: &[Finding]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let is_rejected = evidence.log.symptoms.iter().any(|seen| matches!(seen.what, Symptom::FsyclRejected { .. }));
    let mut moved = rustc_hash::FxHashSet::default();
    let foreign = evidence
        .log
        .diagnostics
        .iter()
        .filter(|seen| seen.what.is_error)
        .take(50)
        .find_map(|seen| foreign_header(evidence, seen));
    let has_foreign_headers = foreign.is_some();
    findings.extend(foreign);
    for seen in &evidence.log.diagnostics {
        if has_foreign_headers && paths::is_toolchain_header(&seen.what.place.file) {
            continue;
        }
        if kernels::is_fsycl_warning(&seen.what.text) && !seen.what.is_error {
            continue;
        }
        if is_sycl_header_missing(&seen.what) && is_rejected {
            continue;
        }
        if let Some(finding) = header_not_found(evidence, seen) {
            findings.push(finding);
        } else if let Some((finding, is_moved)) = pass_through(evidence, seen) {
            // One mistake sets off many errors inside a library's templates.
            let is_echo = is_moved && !moved.insert(finding.location.as_ref().map(super::spot));
            findings.extend(
                (!is_echo && !source_findings.iter().any(|source| repeats(&finding, source))).then_some(finding),
            );
        }
    }
    findings
}

fn is_sycl_header_missing(diagnostic: &Diagnostic) -> bool {
    let is_missing =
        ["file not found", "No such file", "annot open"].iter().any(|words| diagnostic.text.contains(words));
    diagnostic.is_error
        && is_missing
        && ["sycl/sycl.hpp", "CL/sycl.hpp"].iter().any(|header| diagnostic.text.contains(header))
}

fn header_not_found(evidence: &Evidence, seen: &Seen<Diagnostic>) -> Option<Finding> {
    let diagnostic = Some(&seen.what)
        .filter(|diagnostic| is_sycl_header_missing(diagnostic) || kernels::is_fsycl_warning(&diagnostic.text))?;
    let (job, source) = (evidence.job(seen), &diagnostic.included_from.last().unwrap_or(&diagnostic.place).file);
    let command =
        evidence.compiler_of(job.output.as_deref().filter(|output| paths::is_object(output)).unwrap_or(source));
    let has_flag = command.is_some_and(|command| {
        command.has_fsycl() && !command.is_inferred
            || command.program() == Some(crate::toolchain::command::Program::OtherSycl)
    });
    (!has_flag && !evidence.uses_other_sycl()).then_some(())?;
    let effect = if is_sycl_header_missing(diagnostic) {
        "so the compiler does not search the SYCL headers"
    } else {
        "which `sycl.hpp` rejects"
    };
    let finding = fsycl::missing_at_compile(
        evidence,
        source,
        job,
        format!("`{}` is compiled without `-fsycl`, {effect}", file_name(source)),
    );
    let include = evidence.locate(&Place { column: 0, ..diagnostic.place.clone() }, job);
    Some(match finding.location {
        Some(_) => finding.note(include, &diagnostic.text),
        None => Finding { location: include, ..finding.note(None, &diagnostic.text) },
    })
}

/// An error inside the SYCL headers of another release than the compiler's.
fn foreign_header(evidence: &Evidence, seen: &Seen<Diagnostic>) -> Option<Finding> {
    let header = Some(&seen.what.place.file)
        .filter(|header| seen.what.is_error && paths::is_toolchain_header(header) && header.contains("sycl"))?;
    let prefix = header.split("/include/").next()?;
    let included = Installation { release: evidence.release_at(prefix)?, path: prefix.into(), origin: "#include" };
    let command = evidence.compiler_of(&seen.what.included_from.last()?.file);
    let job = evidence.job(seen);
    let finding = match evidence.compiler_installation(command.as_deref(), job) {
        Some(compiler) => releases::mixed(&[compiler, included])?,
        None => {
            // A compiler finds its own headers, and they compile. These were put before them, and fail by themselves.
            let is_named =
                job.list("CPATH").chain(job.list("CPLUS_INCLUDE_PATH")).any(|folder| header.starts_with(folder));
            let is_by_itself = seen.what.notes.iter().all(|(place, _)| paths::is_toolchain_header(&place.file));
            (is_named && is_by_itself && command?.has_fsycl()).then_some(())?;
            let message = format!(
                "the SYCL headers of {} do not compile, likely because the compiler is of another release",
                included.release
            );
            Finding::new(&MIXED_TOOLCHAINS, None, message)
                .note(None, format!("the search path leads to {prefix}"))
                .help(releases::CLEAN_SHELL)
        }
    };
    Some(finding.note(None, format!("{}: {}", file_name(header), shorten(&seen.what.text))))
}

/// The finding, and whether it was moved out of a header that is not the project's.
fn pass_through(evidence: &Evidence, seen: &Seen<Diagnostic>) -> Option<(Finding, bool)> {
    let (diagnostic, job) = (&seen.what, evidence.job(seen));
    let own = evidence.locate(&diagnostic.place, job);
    let notes: Vec<(Option<Location>, &Place, &String)> =
        diagnostic.notes.iter().map(|(place, text)| (evidence.locate(place, job), place, text)).collect();
    let leads_here = |text: &str| {
        ["requested here", "required from", "required by", "called by", "inlined from", "instantiation"]
            .iter()
            .any(|words| text.contains(words))
    };
    let requested = notes.iter().find_map(|(location, _, text)| location.as_ref().filter(|_| leads_here(text)));
    let noted = || notes.iter().find_map(|(location, ..)| location.as_ref());
    let included = || diagnostic.included_from.iter().find_map(|place| evidence.locate(place, job));
    let location = own
        .clone()
        .or(requested.cloned())
        .or_else(|| noted().cloned().or_else(included).filter(|_| diagnostic.is_error));
    let is_foreign =
        paths::is_toolchain_header(&diagnostic.place.file) || std::path::Path::new(&diagnostic.place.file).is_file();
    // That a library uses what it has deprecated itself is nothing that its user can change.
    let is_internal = location.is_none() || own.is_none() && diagnostic.text.contains("deprecated");
    if !diagnostic.is_error && is_internal && is_foreign {
        return None;
    }
    let spelt = |place: &Place| {
        format!(
            "{}:{}",
            if paths::is_toolchain_header(&place.file) { file_name(&place.file) } else { &place.file },
            place.line
        )
    };
    let rule = if diagnostic.is_error { &COMPILER_ERROR } else { &COMPILER_WARNING };
    let message = if location.is_some() {
        shorten(&diagnostic.text)
    } else {
        format!("{}: {}", spelt(&diagnostic.place), shorten(&diagnostic.text))
    };
    let is_moved = own.is_none() && (location.is_some() || paths::is_toolchain_header(&diagnostic.place.file));
    let mut finding = Finding::new(rule, location.clone(), message);
    if is_moved && location.is_some() {
        finding = finding
            .note(None, format!("the compiler reports it in {}, which this line leads to", spelt(&diagnostic.place)));
    }
    for (at, place, text) in notes.iter().filter(|(at, ..)| at.is_none() || *at != location) {
        match at {
            Some(at) => finding = finding.note(at.clone(), shorten(text)),
            None if leads_here(text) && paths::is_toolchain_header(&place.file) || finding.related.len() >= 4 => {}
            None => finding = finding.note(None, format!("{}: {}", spelt(place), shorten(text))),
        }
    }
    if is_sycl_header_missing(diagnostic) && evidence.uses_other_sycl() {
        finding = finding
            .help("compile this source with the SYCL implementation's own driver, as `add_sycl_to_target` arranges");
    } else if diagnostic.text.contains("not device copyable") {
        finding = finding.help(
            "capture only device-copyable values: a `std::array`, a USM pointer or an accessor in place of a container",
        );
    }
    Some((finding, is_moved))
}

fn repeats(finding: &Finding, source: &Finding) -> bool {
    let places = |finding: &Finding| -> Vec<Location> {
        finding.related.iter().map(|note| &note.location).chain([&finding.location]).flatten().cloned().collect()
    };
    let is_as_severe = source.severity <= finding.severity || finding.severity == Severity::Warning;
    let meets =
        || places(source).iter().any(|place| finding.location.as_ref().is_some_and(|at| on_same_line(at, place)));
    let is_in_same_file =
        || source.location.as_ref().is_some_and(|place| places(finding).iter().any(|at| on_same_line(at, place)));
    is_as_severe && REPEATS.iter().any(|words| finding.message.contains(words)) && (meets() || is_in_same_file())
}

/// Keeps the compiler's words, and takes the noise out of the types in them.
fn shorten(text: &str) -> String {
    let text = text
        .replace("std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >", "std::string")
        .replace("std::__cxx11::basic_string<char>", "std::string")
        .replace("sycl::_V1::", "sycl::");
    let folded = |limit: usize| {
        let (mut kept, mut depth) = (String::new(), 0usize);
        for (at, character) in text.char_indices() {
            let opens = character == '<'
                && text[..at].ends_with(crate::toolchain::symbol::is_name_character)
                && !text[..at].ends_with("operator");
            depth -= usize::from(character == '>' && depth > 0 && !text[..at].ends_with('-'));
            if depth < limit {
                kept.push(character);
                kept.extend((opens && depth + 1 == limit).then_some('…'));
            }
            depth += usize::from(opens);
        }
        (depth == 0).then_some(kept)
    };
    let mut shorter = [usize::MAX, 3, 2, 1].into_iter().filter_map(folded);
    shorter
        .find(|text| text.len() <= MAX_TEXT_BYTES / 2)
        .or_else(|| folded(1))
        .map_or(text.clone(), |text| text)
        .chars()
        .take(MAX_TEXT_BYTES)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_types_are_folded_from_the_inside() {
        let noise = "sycl::_V1::detail::list<int, float>, ".repeat(10);
        assert_eq!(shorten(&format!("no match for 'a<b<{noise}c>>' and a->b")), "no match for 'a<b<…>>' and a->b");
        assert_eq!(shorten("invalid operands to 'x < y'"), "invalid operands to 'x < y'");
    }
}
