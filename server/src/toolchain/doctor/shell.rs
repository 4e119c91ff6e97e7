//! What is amiss in the variables themselves, short of a failure.

use std::path::Path;

use super::fault::Fault;
use super::places::TOOLKIT_VARIABLES;
use super::runtime::{Design, Runtime, release_in_path};
use super::selector::{OLD_FILTER, SELECTOR, Selection};
use crate::finding::{Severity, distinct, listed};
use crate::toolchain::catalogue::{MIXED_TOOLCHAINS, NO_DEVICE};
use crate::toolchain::loader::{Environment, Sysroot};

/// They hide devices by a number or a name that only the drivers know.
const MASKS: [&str; 5] = [
    "ZE_AFFINITY_MASK",
    "CUDA_VISIBLE_DEVICES",
    "HIP_VISIBLE_DEVICES",
    "ROCR_VISIBLE_DEVICES",
    "SYCL_DEVICE_ALLOWLIST",
];

/// Two releases of the compiler component among the variables. Other components have numbers of their own.
pub(super) fn mixed_toolchains(sysroot: &Sysroot, environment: &Environment) -> Option<Fault> {
    let entries =
        TOOLKIT_VARIABLES.iter().flat_map(|variable| environment.list(variable).map(move |entry| (variable, entry)));
    // An entry counts as long as its release is installed, even if that part of it is not.
    let release_of =
        |entry: &str| release_in_path(&Path::new(entry).ancestors().find_map(|part| sysroot.real_path(part))?);
    let releases: Vec<_> =
        entries.filter_map(|(variable, entry)| Some((release_of(entry)?, variable, entry))).collect();
    let (first, ..) = releases.first()?;
    releases.iter().find(|(release, ..)| release != first)?;
    let message =
        format!("this shell mixes the oneAPI compilers {}", listed(releases.iter().map(|(release, ..)| release)));
    let notes = distinct(releases.iter().map(|(_, variable, entry)| format!("{variable} has {entry}")));
    let advice = "start a clean shell, load one release in it, and build again in a fresh directory".to_owned();
    Some(Fault::new(&MIXED_TOOLCHAINS, "", message).severity(Severity::Warning).notes(notes).advice(advice))
}

pub(super) fn hints(environment: &Environment, runtime: &Runtime, selection: &Selection) -> Vec<Fault> {
    let hint = |variable: &str, message: &str, advice: String| {
        let message = format!("`{variable}={}` {message}", environment.get(variable)?);
        Some(Fault::new(&NO_DEVICE, format!("hint {variable}"), message).severity(Severity::Hint).advice(advice))
    };
    let numbered = selection.variable.filter(|_| selection.selector.has_numbers() && selection.fault.is_none());
    let masks = MASKS.into_iter().chain(numbered).map(|variable| {
        let advice = format!("if a device is missing, try `unset {variable}`");
        hint(variable, "may hide devices, and files do not tell which", advice)
    });
    let ignored = match runtime.design {
        Design::PluginsByName => Some((SELECTOR, OLD_FILTER)),
        Design::SeparateLoader | Design::BuiltInLoader => Some((OLD_FILTER, SELECTOR)),
        Design::PluginsBeside | Design::AdaptiveCpp => None,
    };
    let ignored = ignored.map(|(ignored, obeyed)| hint(ignored, "is ignored by this runtime", format!("use {obeyed}")));
    masks.chain(ignored).flatten().collect()
}
