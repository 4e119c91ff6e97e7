//! Device code that does not link or that a device refuses, joined to the source that is at fault.

use super::{grouped, listed};
use crate::analysis::{Declaration, Report};
use crate::finding::Finding;
use crate::source::Location;
use crate::sycl::insight::Named;
use crate::toolchain::catalogue::{UNDEFINED_DEVICE_SYMBOL, UNSUPPORTED_ASPECT};
use crate::toolchain::evidence::{Evidence, Link};
use crate::toolchain::log::{Seen, Symptom};
use crate::toolchain::paths::file_name;
use crate::toolchain::symbol::Symbol;

/// The source rules that see the same fault.
pub const SOURCE_RULES: [&str; 3] =
    ["unresolved-sycl-external", "host-function-in-kernel", "undefined-device-function"];
const MAX_SYMBOLS: usize = 50;

pub fn explain(evidence: &Evidence) -> impl Iterator<Item = Finding> {
    undefined_symbols(evidence).into_iter().chain(aspects(evidence))
}

fn undefined_symbols(evidence: &Evidence) -> Vec<Finding> {
    let symptoms = evidence.symptoms(|symptom| {
        if let Symptom::DeviceSymbol { symbol, .. } = symptom { Some(symbol.as_deref()) } else { None }
    });
    let Some(&(_, seen)) = symptoms.last() else { return Vec::new() };
    let link = evidence.link(evidence.job(seen), None);
    let facts = evidence.device_facts(&link);
    let mut symbols: Vec<Symbol> = symptoms.iter().filter_map(|(symbol, _)| symbol.map(Symbol::parse)).collect();
    let is_named = !symbols.is_empty();
    if !is_named {
        let is_suspect = |call: &&Named| {
            let declared = evidence.declarations_of(leaf(&call.name));
            let is_flagged =
                facts.findings.iter().any(|found| SOURCE_RULES.contains(&&*found.rule) && is_at(found, &call.location));
            is_flagged
                || declared.iter().any(|found| found.is_sycl_external)
                    && !declared.iter().any(|found| is_on_device(found, &link))
        };
        symbols.extend(facts.insight.external_calls.iter().filter(is_suspect).map(|call| Symbol::parse(&call.name)));
    }
    if symbols.is_empty() {
        let message = "the driver cannot link the device code, likely because a kernel reaches a function that has no \
                       device definition";
        let help = "look for `SYCL_EXTERNAL` declarations, and define each in a source that is compiled with `-fsycl` \
                    into the same binary";
        return vec![Finding::new(&UNDEFINED_DEVICE_SYMBOL, None, message).note(None, &seen.line).help(help)];
    }
    let distinct =
        grouped(symbols, |symbol| symbol.name.clone()).into_iter().filter_map(|same| same.into_iter().next());
    let explained =
        distinct.take(MAX_SYMBOLS).map(|symbol| (explain_symbol(evidence, &link, &facts, &symbol, is_named), symbol));
    // Functions of one file that is left out have one cure.
    let join = |same: Vec<(Finding, Symbol)>| {
        let mut same = same.into_iter();
        let first = same.next()?.0.note(None, &seen.line);
        Some(same.fold(first, |first, (other, symbol)| {
            first.note(other.location, format!("`{}` has no device definition either", symbol.short()))
        }))
    };
    grouped(explained, |(finding, _)| finding.help.clone()).into_iter().filter_map(join).collect()
}

fn explain_symbol(evidence: &Evidence, link: &Link, facts: &Report, symbol: &Symbol, is_named: bool) -> Finding {
    let call = facts.insight.external_calls.iter().find(|call| leaf(&call.name) == symbol.leaf());
    let declarations = evidence.declarations(symbol);
    let declared = declarations.iter().find(|found| found.is_sycl_external && !found.is_definition);
    let definition = declarations
        .iter()
        .filter(|found| found.is_definition)
        .min_by_key(|found| !link.parts.iter().any(|part| part.is_source(found.location.path())));
    let file = definition.map(|found| evidence.shown(found.location.path())).unwrap_or_default();
    let part = definition.and_then(|found| link.parts.iter().find(|part| part.is_source(found.location.path())));
    let is_random = ["rand", "random", "drand48", "lrand48", "rand_r", "srand"].contains(&symbol.leaf());
    let (why, help) = match (definition, part) {
        (None, _) if symbol.name.starts_with("__spirv_") || symbol.name.starts_with("__devicelib_") => (
            "a built-in that the compiler does not provide for this target".into(),
            "avoid the SYCL or maths function that needs it on this target, or update the compiler".into(),
        ),
        (None, _) if is_random => (
            "which only the host's C library defines".into(),
            "remove the redeclaration and fill the data on the host, or use a device random number engine such as \
             oneDPL's"
                .into(),
        ),
        (None, _) => (
            "which nothing defines for the device".into(),
            "define it as `SYCL_EXTERNAL` in a source that is compiled with `-fsycl` into the same binary, or do not \
             call it in device code"
                .into(),
        ),
        (Some(_), None) if !link.parts.is_empty() => (
            format!("but `{file}`, which defines it, is not part of the link"),
            format!("add `{file}` to the sources of {}", link.name()),
        ),
        (Some(_), Some(part)) if !part.compile.has_fsycl() && !part.compile.is_partial() => (
            format!("but `{file}` defines it for the host only"),
            format!("compile `{file}` with `icpx -fsycl`, and mark the definition `SYCL_EXTERNAL`"),
        ),
        (Some(_), Some(part)) if link.command.as_ref().is_some_and(|whole| *whole != part.link) => (
            format!(
                "but `{}` defines it, and device code is not linked across shared libraries",
                file_name(part.link.output().unwrap_or(&file))
            ),
            format!("compile `{file}` into the binary that has the kernel, or make its library static"),
        ),
        (Some(_), _) => (
            format!("but its definition in `{file}` does not reach the device code"),
            format!("mark the definition `SYCL_EXTERNAL`, and compile `{file}` with `-fsycl` into the same binary"),
        ),
    };
    let lead = if is_named { "device code calls" } else { "the driver's link likely fails because device code calls" };
    let location = call.map(|call| &call.location).or(declared.map(|found| &found.location)).cloned();
    let mut finding =
        Finding::new(&UNDEFINED_DEVICE_SYMBOL, location.clone(), format!("{lead} `{}`, {why}", symbol.short()))
            .help(help);
    let source = facts
        .findings
        .iter()
        .find(|found| SOURCE_RULES.contains(&&*found.rule) && location.as_ref().is_some_and(|at| is_at(found, at)));
    finding.related.extend(source.into_iter().flat_map(|found| found.related.iter().cloned()));
    let others =
        facts.insight.external_calls.iter().filter(|other| leaf(&other.name) == symbol.leaf()).skip(1).take(20);
    let notes = others
        .map(|other| (&other.location, "it is called here too"))
        .chain(declared.map(|found| (&found.location, "`SYCL_EXTERNAL` promises a device definition")))
        .chain(definition.map(|found| (&found.location, "its definition")));
    for (at, note) in notes.filter(|(at, _)| Some(*at) != location.as_ref()) {
        if !finding
            .related
            .iter()
            .any(|known| known.location.as_ref().is_some_and(|known| super::on_same_line(known, at)))
        {
            finding = finding.note(at.clone(), note);
        }
    }
    let is_unlisted = part.is_none() && !link.parts.is_empty();
    finding.fix(
        link.target
            .zip(definition)
            .filter(|_| is_unlisted)
            .and_then(|(target, found)| evidence.script().add_source(target, found.location.path())),
    )
}

fn is_on_device(found: &Declaration, link: &Link) -> bool {
    let is_compiled = link.parts.is_empty()
        || link.parts.iter().any(|part| {
            part.is_source(found.location.path()) && (part.compile.has_fsycl() || part.compile.is_partial())
        });
    found.is_definition && is_compiled
}

fn is_at(finding: &Finding, location: &Location) -> bool {
    finding.location.as_ref().is_some_and(|at| super::on_same_line(at, location))
}

fn leaf(name: &str) -> &str {
    name.rsplit("::").next().unwrap_or(name)
}

fn aspects(evidence: &Evidence) -> Vec<Finding> {
    let symptoms = evidence
        .symptoms(|symptom| matches!(symptom, Symptom::Aspect(_) | Symptom::SubGroupSize(_)).then_some(symptom));
    grouped(symptoms, |(symptom, _)| *symptom).iter().take(8).filter_map(|same| aspect(evidence, same[0].1)).collect()
}

fn aspect(evidence: &Evidence, seen: &Seen<Symptom>) -> Option<Finding> {
    let facts = evidence.device_facts(&evidence.link(evidence.job(seen), None));
    let finding = match &seen.what {
        Symptom::SubGroupSize(size) => {
            let attributes = || facts.insight.kernels.iter().filter_map(|kernel| kernel.sub_group_size.as_ref());
            let attribute = attributes()
                .find(|(_, value)| *value == Some(i64::from(*size)))
                .or_else(|| attributes().find(|(_, value)| value.is_none()));
            let message = format!("a kernel requires sub-group size {size}, which the device does not offer");
            Finding::new(&UNSUPPORTED_ASPECT, attribute.map(|(location, _)| location.clone()), message).help(
                "require a size that `info::device::sub_group_sizes` lists, such as 16 on Intel devices and 32 on \
                 NVIDIA's, or drop the attribute",
            )
        }
        Symptom::Aspect(name) => {
            let mut uses: Vec<&Location> =
                facts.insight.aspect_uses.iter().filter(|used| used.name == *name).map(|used| &used.location).collect();
            uses.sort();
            let literal = facts.findings.iter().find(|found| name == "fp64" && found.rule == "implicit-fp64");
            let location = literal.and_then(|found| found.location.as_ref()).or(uses.first().copied()).cloned();
            let select = format!("select a device that has `aspect::{name}`");
            let (message, help) = match (name.as_str(), literal.and_then(|found| found.location.as_ref())) {
                ("fp64", Some(at)) if at.text().len() < 40 => {
                    let cure = if at.text().ends_with(|last: char| last.is_ascii_digit() || last == '.') {
                        format!("write `{}f`", at.text())
                    } else {
                        "compute in `float`".into()
                    };
                    (
                        format!(
                            "`{}` makes a kernel compute in `double`, and the device lacks `aspect::fp64`",
                            at.text()
                        ),
                        format!("{cure}, or {select}"),
                    )
                }
                ("fp64", _) => (
                    "a kernel uses `double`, and the device lacks `aspect::fp64`".into(),
                    format!("use `float`, with an `f` on every literal, or {select}"),
                ),
                ("fp16", _) => (
                    "a kernel uses `half`, and the device lacks `aspect::fp16`".into(),
                    format!("use `float`, or {select}"),
                ),
                _ => (
                    format!("a kernel needs `aspect::{name}`, which the device lacks"),
                    format!("do without that feature, or {select}"),
                ),
            };
            let finding = Finding::new(&UNSUPPORTED_ASPECT, location.clone(), message)
                .help(help)
                .fix(literal.and_then(|found| found.fix.clone()));
            let others =
                uses.into_iter().filter(|at| location.as_ref().is_none_or(|first| !super::on_same_line(first, at)));
            others.take(8).fold(finding, |finding, at| finding.note(at.clone(), "it is used here too"))
        }
        _ => return None,
    };
    Some(with_devices(evidence, finding.note(None, &seen.line)))
}

/// Adds what `sycl-ls` printed, if the log has it.
pub fn with_devices(evidence: &Evidence, finding: Finding) -> Finding {
    match evidence.log.devices.is_empty() {
        true => finding,
        false => finding.note(None, format!("`sycl-ls` lists {}", listed(&evidence.log.devices))),
    }
}
