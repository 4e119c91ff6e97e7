//! Objects that were compiled for different runtime libraries of MSVC.

use crate::finding::Finding;
use crate::toolchain::catalogue::MSVC_RUNTIME_MISMATCH;
use crate::toolchain::evidence::{Evidence, container, user_name};
use crate::toolchain::log::Symptom;

pub fn explain(evidence: &Evidence) -> Option<Finding> {
    let mismatches = evidence
        .symptoms(|symptom| if let Symptom::MsvcMismatch { key, sides } = symptom { Some((key, sides)) } else { None });
    let ((key, [(one, one_value), (other, other_value)]), seen) =
        *mismatches.iter().find(|((key, _), _)| *key == "RuntimeLibrary").or(mismatches.first())?;
    let describe = |value: &str| match value.split_once('_') {
        Some((flag, _)) => format!("`/{flag}`"),
        None => format!("`{key}={value}`"),
    };
    let message = match one_value.is_empty() || one.is_empty() {
        true => format!("the linked objects disagree on `{key}`"),
        false => format!(
            "`{}` is compiled with {}, but `{}` with {}",
            user_name(one),
            describe(one_value),
            user_name(other),
            describe(other_value)
        ),
    };
    let (script, link) = (evidence.script(), evidence.link(evidence.job(seen), None));
    let flags = |runtime: &'static str| {
        script.written_words().filter(move |word| matches!(word.text.strip_prefix(['/', '-']), Some(flag) if flag.trim_end_matches('d') == runtime))
    };
    let property = script.written_words().find(|word| word.text.ends_with("MSVC_RUNTIME_LIBRARY"));
    let level = || {
        script
            .written_words()
            .find(|word| word.text.contains("_ITERATOR_DEBUG_LEVEL") || word.text.contains("_HAS_ITERATOR_DEBUGGING"))
    };
    let setting = property.or_else(|| flags("MT").next()).or_else(level).or_else(|| flags("MD").next());
    let library = || {
        [one, other]
            .into_iter()
            .find_map(|object| link.written(container(object)).filter(|_| container(object) != object))
    };
    let location = setting.or_else(library).map(|word| word.location.clone()).or(link.location());
    let cure = match setting {
        Some(word) => format!("remove this `{}`, so that every target uses", word.text),
        None => "build every object and library in one configuration, with".into(),
    };
    let finding = Finding::new(&MSVC_RUNTIME_MISMATCH, location, message).note(None, &seen.line);
    Some(
        finding
            .help(format!("{cure} the DLL runtime: SYCL needs `/MD` in a release build and `/MDd` in a debug build")),
    )
}
