//! Finds the root causes of what logs and build folders show. A cause claims its symptoms, however many they are.

mod abi;
mod abi_cures;
mod compiler;
mod device;
mod duplicates;
mod fsycl;
mod kernels;
mod libraries;
mod loading;
mod macros;
mod msvc;
mod no_device;
mod offload;
mod order;
mod owners;
mod preflight;
mod releases;
mod undefined;
mod unexplained;
mod unlinked;
mod versions;

use std::path::Path;

use super::Log;
use super::catalogue::*;
use super::evidence::Evidence;
use crate::analysis::Analyzer;
use crate::finding::Finding;
use crate::source::Location;

pub struct Inputs<'a> {
    /// With none, the findings are those that the build folder shows before any build.
    pub logs: &'a [Log],
    pub root: &'a Path,
    pub build_dir: Option<&'a Path>,
    pub analyzer: &'a Analyzer,
}

/// The build rules that say more than a source rule about the same place.
const REPLACED: [(&str, &[&str]); 2] =
    [(UNDEFINED_DEVICE_SYMBOL.name, &device::SOURCE_RULES), (UNSUPPORTED_ASPECT.name, &["implicit-fp64"])];

/// Returns the build findings. A hazard appears once: source findings that a build finding
/// replaces are taken out of `source_findings`, and a compiler's repeat of one is not returned.
pub fn explain(inputs: &Inputs<'_>, source_findings: &mut Vec<Finding>) -> Vec<Finding> {
    let evidence = |log| Evidence::new(log, inputs.root, inputs.build_dir, inputs.analyzer);
    let mut findings: Vec<Finding> =
        inputs.logs.iter().flat_map(|log| explain_log(&evidence(log), source_findings)).collect();
    // What a build really did outweighs what its folder leads one to expect.
    if inputs.build_dir.is_some() && !inputs.logs.iter().any(|log| log.is_build() || log.failed()) {
        findings.extend(preflight::explain(&evidence(&Log::default())));
    }
    for (rule, replaced) in REPLACED {
        let of_rule = findings.iter().filter(|finding| finding.rule == rule);
        let places: Vec<&Location> = of_rule
            .flat_map(|finding| finding.related.iter().map(|note| &note.location).chain([&finding.location]))
            .flatten()
            .collect();
        source_findings.retain(|source| {
            let is_here = |location: &Location| places.iter().any(|place| on_same_line(place, location));
            !(replaced.contains(&&*source.rule) && source.location.as_ref().is_some_and(is_here))
        });
    }
    one_for_each_cause(findings)
}

fn explain_log(evidence: &Evidence, source_findings: &[Finding]) -> Vec<Finding> {
    if !evidence.log.has_symptoms() {
        return Vec::new();
    }
    match evidence.narrower_scope() {
        Some(scope) => explain_symptoms(
            &Evidence::new(evidence.log, &scope.root, scope.build_dir.as_deref(), evidence.analyzer),
            source_findings,
        ),
        None => explain_symptoms(evidence, source_findings),
    }
}

fn explain_symptoms(evidence: &Evidence, source_findings: &[Finding]) -> Vec<Finding> {
    let mut findings = undefined::explain(evidence);
    findings.extend(libraries::not_found(evidence));
    findings.extend(duplicates::explain(evidence));
    findings.extend(msvc::explain(evidence));
    findings.extend(fsycl::rejected(evidence));
    findings.extend(offload::explain(evidence));
    findings.extend(device::explain(evidence));
    findings.extend(kernels::explain(evidence));
    findings.extend(versions::explain(evidence));
    findings.extend(loading::not_loaded(evidence));
    findings.extend(no_device::explain(evidence));
    findings.extend(releases::unreadable_bitcode(evidence));
    findings.extend(compiler::explain(evidence, source_findings));
    macros::explain(evidence, &mut findings);
    findings.extend(unexplained::explain(evidence));
    findings
}

/// One flag or one environment may break many targets. Only a few rules have several causes in one place.
fn one_for_each_cause(findings: Vec<Finding>) -> Vec<Finding> {
    let may_repeat = [
        COMPILER_ERROR,
        COMPILER_WARNING,
        MISSING_LIBRARY,
        UNDEFINED_REFERENCE,
        MULTIPLE_DEFINITION,
        UNDEFINED_DEVICE_SYMBOL,
    ];
    let (mut places, mut causes) = (std::collections::BTreeSet::new(), std::collections::BTreeSet::new());
    let keep = |mut finding: Finding| {
        let place = (finding.rule.clone(), finding.location.clone());
        let is_new = causes.insert((place.clone(), finding.message.clone()));
        if places.insert(place) {
            return Some(finding);
        }
        // Findings of one rule on one range would be merged, and those on an empty range are not.
        finding.location.iter_mut().for_each(|location| location.range.end = location.range.start);
        (is_new && may_repeat.iter().any(|rule| rule.name == finding.rule)).then_some(finding)
    };
    findings.into_iter().filter_map(keep).collect()
}

fn spot(location: &Location) -> (std::path::PathBuf, u32) {
    (location.path().into(), location.range.start)
}

fn on_same_line(one: &Location, other: &Location) -> bool {
    one.path() == other.path() && one.start().line == other.start().line
}

/// "`a`, `b` and 3 more".
fn listed(names: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    crate::finding::listed(names.into_iter().map(|name| format!("`{name}`")))
}

/// Sorts items into groups, in the order in which each key is first seen.
fn grouped<Key: Eq + std::hash::Hash, Item>(
    items: impl IntoIterator<Item = Item>,
    key: impl Fn(&Item) -> Key,
) -> Vec<Vec<Item>> {
    let (mut groups, mut indices) = (Vec::<Vec<Item>>::new(), rustc_hash::FxHashMap::default());
    for item in items {
        let index = *indices.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(index + 1), Vec::new);
        groups[index].push(item);
    }
    groups
}
