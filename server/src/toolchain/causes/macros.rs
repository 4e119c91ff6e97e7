//! Macros that were given to `cmake -D`, where they only set a variable that nothing reads.

use crate::finding::Finding;
use crate::toolchain::catalogue::{CXX11_ABI_MISMATCH, MACRO_PASSED_TO_CMAKE};
use crate::toolchain::command::ABI_MACRO;
use crate::toolchain::evidence::Evidence;
use crate::toolchain::log::Symptom;

const MACRO_FAMILIES: [&str; 12] = [
    "_GLIBCXX_",
    "_LIBCPP_",
    "__SYCL_",
    "SYCL_DISABLE_",
    "SYCL2020_",
    "SYCL_EXT_ONEAPI_",
    "ONEDPL_USE_",
    "PSTL_USE_",
    "TBB_USE_",
    "_CRT_SECURE_",
    "DPCT_USM_LEVEL_",
    "__INTEL_PREVIEW_",
];
const MACROS: [&str; 16] = [
    "NDEBUG",
    "_GNU_SOURCE",
    "_USE_MATH_DEFINES",
    "NOMINMAX",
    "_FORTIFY_SOURCE",
    "_FILE_OFFSET_BITS",
    "_ITERATOR_DEBUG_LEVEL",
    "_HAS_STD_BYTE",
    "MKL_ILP64",
    "CL_TARGET_OPENCL_VERSION",
    "CL_HPP_TARGET_OPENCL_VERSION",
    "SYCL_SIMPLE_SWIZZLES",
    "SYCL_FALLBACK_ASSERT",
    "SYCL_USE_NATIVE_FP_ATOMICS",
    "SYCL_REDUCTION_DETERMINISTIC",
    "EIGEN_USE_SYCL",
];

/// Adds the findings, and takes out the ABI findings that they account for.
pub fn explain(evidence: &Evidence, findings: &mut Vec<Finding>) {
    let warned = evidence
        .symptoms(|symptom| if let Symptom::UnusedCmakeVariable(name) = symptom { Some(name.as_str()) } else { None });

    let values: Vec<(&str, &str)> = given(evidence).filter(|(name, _)| is_macro(name)).collect();
    let has_abi_finding = findings.iter().any(|finding| finding.rule == CXX11_ABI_MISMATCH.name);
    // CMake warns only once. Later the cache shows it, which matters before a build and when the ABI is still wrong.
    let remembered = values
        .iter()
        .map(|(name, _)| *name)
        .filter(|&name| !evidence.log.failed() && !evidence.log.is_build() || has_abi_finding && name == ABI_MACRO);
    let mut names: Vec<&str> =
        warned.iter().map(|(name, _)| *name).filter(|name| is_macro(name)).chain(remembered).collect();
    names.sort_unstable();
    names.dedup();
    let script = (!names.is_empty()).then(|| evidence.script());
    for (name, script) in names.into_iter().zip(script.into_iter().cycle()) {
        let is_warned = warned.iter().any(|(warned, _)| *warned == name);
        let value = values.iter().find(|(given, _)| *given == name).map(|(_, value)| *value);
        let value = match value.map(str::to_ascii_uppercase).as_deref() {
            Some("ON" | "TRUE" | "YES") => "1",
            Some("OFF" | "FALSE" | "NO") => "0",
            None if name == ABI_MACRO => "0",
            _ => value.unwrap_or("1"),
        };
        let commands = evidence.generated().iter().filter_map(|command| command.definition(name));
        let is_used = script
            .written_words()
            .any(|word| word.text.contains(name) && (!is_warned || word.text.ends_with(&format!("={value}"))));
        if is_used || commands.take(1).any(|defined| !is_warned || defined == value) {
            continue;
        }
        let definition = format!("{name}={value}");
        let location = script.before_targets().map(|statement| statement.location.clone());
        let message = format!(
            "`-D{definition}` was given to cmake, where it sets an unused variable; the compiler never sees it"
        );
        let proof = match is_warned {
            true => format!("CMake lists `{name}` among the variables that the project did not use"),
            false => format!("`{name}` was given to cmake, and no CMake file or compile command uses it"),
        };
        let command = if script.is_cmake {
            script.definition(&definition)
        } else {
            format!("add_compile_definitions({definition})")
        };
        let mut finding = Finding::new(&MACRO_PASSED_TO_CMAKE, location, message).note(None, proof);
        if name == ABI_MACRO {
            for replaced in findings.extract_if(.., |finding| finding.rule == CXX11_ABI_MISMATCH.name) {
                finding = finding.note(None, format!("so {}", replaced.message));
                finding.related.extend(replaced.related.into_iter().take(1));
            }
        }
        let is_plain = value.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let fix = script.define_everywhere(&definition).filter(|_| is_plain);
        findings.push(finding.help(format!("put `{command}` before the targets in CMakeLists.txt")).fix(fix));
    }
}

/// Whether cmake was given the macro that selects the old ABI.
pub fn asks_for_old_abi(evidence: &Evidence) -> bool {
    let is_warned =
        evidence.log.symptoms.iter().any(|seen| seen.what == Symptom::UnusedCmakeVariable(ABI_MACRO.into()));
    given(evidence).find(|(name, _)| *name == ABI_MACRO).map_or(is_warned, |(_, value)| matches!(value, "0" | "OFF"))
}

/// The variables that cmake was given, the latest first.
fn given<'a>(evidence: &'a Evidence) -> impl Iterator<Item = (&'a str, &'a str)> {
    let typed = evidence.log.cmake_arguments.iter().rev().map(|(name, value)| (name.as_str(), value.as_str()));
    typed.chain(evidence.cache().undeclared())
}

fn is_macro(name: &str) -> bool {
    MACROS.contains(&name) || MACRO_FAMILIES.iter().any(|start| name.starts_with(start))
}
