//! A runtime that finds no device, or none of the type that is asked for.

use std::path::PathBuf;

use super::device;
use super::loading::{LIBRARY_PATH, examined, knows_environment, runtimes_on_path};
use crate::finding::{Finding, Severity};
use crate::source::Location;
use crate::toolchain::catalogue::*;
use crate::toolchain::evidence::{Evidence, Link};
use crate::toolchain::log::{Job, Symptom};
use crate::toolchain::paths::{self, file_name};

const FILTERS: [&str; 4] =
    ["ONEAPI_DEVICE_SELECTOR", "SYCL_DEVICE_FILTER", "SYCL_DEVICE_ALLOWLIST", "ACPP_VISIBILITY_MASK"];

pub fn explain(evidence: &Evidence) -> Option<Finding> {
    let symptoms = evidence.symptoms(|symptom| match symptom {
        Symptom::NoDevice { kind } => Some(kind.as_str()),
        Symptom::BadSelector => Some(""),
        _ => None,
    });
    let (kind, seen) = *symptoms.first()?;
    let job = evidence.job(seen);
    let others = [SHADOWED_RUNTIME, LIBSTDCXX_TOO_OLD, OPENCL_LOADER_TOO_OLD, RUNTIME_LIBRARY_NOT_FOUND, NO_DEVICE];
    let examined = knows_environment(job).then(|| examined(evidence, job, None, &others)).flatten();
    if let Some(finding) = examined.clone().filter(|finding| finding.rule != NO_DEVICE.name) {
        return Some(finding.severity(Severity::Error).note(None, &seen.line));
    }
    let filter = FILTERS.into_iter().find_map(|name| Some((name, job.variables.get(name)?.as_deref()?)));
    let link = evidence.link(job, None);
    let written = filter_line(evidence, &link, job, filter.is_some());
    let device = match kind {
        "" => "device".into(),
        "cpu" | "gpu" => kind.to_ascii_uppercase(),
        _ => kind.into(),
    };
    if let [first, second, ..] = runtimes_on_path(evidence, job).as_slice()
        && kind != "gpu"
        && filter.is_none()
        && written.is_none()
        && job.list("OCL_ICD_VENDORS").next().is_none()
        && examined.is_none()
    {
        let message = format!(
            "the runtime finds no {device}, likely because {} has the libraries of {} before those of {}",
            first.origin, first.release, second.release
        );
        let help = format!(
            "keep only the installation that built the program on {LIBRARY_PATH}: another's `libOpenCL.so.1` looks \
             for drivers elsewhere"
        );
        return Some(Finding::new(&SHADOWED_RUNTIME, None, message).note(None, &seen.line).help(help));
    }
    let facts = evidence.device_facts(&link);
    let selector = facts
        .insight
        .device_selections
        .iter()
        .find(|selection| selection.name == kind)
        .map(|selection| selection.location.clone());
    let fallback = if kind.is_empty() { "" } else { ", or use `default_selector_v` to fall back to another device" };
    let (message, help) = match (filter, &written) {
        (Some((name, value)), _) if seen.what == Symptom::BadSelector => {
            (format!("`{name}={value}` is malformed"), "write `BACKEND:DEVICE`, as in `*:gpu` or `level_zero:0`".into())
        }
        _ if seen.what == Symptom::BadSelector => (
            "`ONEAPI_DEVICE_SELECTOR` is malformed".into(),
            "write `BACKEND:DEVICE`, as in `*:gpu` or `level_zero:0`".into(),
        ),
        (Some((name, value)), _) => (
            format!("`{name}={value}` leaves the runtime no {device}"),
            format!("correct or unset `{name}`; `sycl-ls` without it shows what there is{fallback}"),
        ),
        (None, Some(at)) => (
            format!("the runtime finds no {device}, likely because of this `{}`", at.text()),
            format!("correct or remove it; `sycl-ls` shows what there is{fallback}"),
        ),
        (None, None) if kind.is_empty() => (
            "the SYCL runtime finds no device".into(),
            "install a GPU driver or the OpenCL CPU runtime; `sycl-analyzer doctor` shows where the search ends".into(),
        ),
        (None, None) => (
            format!("the program demands a {device}, and the SYCL runtime finds none"),
            format!("install the {device} driver (`sycl-analyzer doctor` shows what is missing){fallback}"),
        ),
    };
    let mut finding = Finding::new(&NO_DEVICE, written.or(selector), message).note(None, &seen.line).help(help);
    if let Some(examined) = examined {
        finding = finding.note(None, examined.message);
        finding.related.extend(examined.related);
        finding.help = examined.help.or(finding.help);
    }
    Some(device::with_devices(evidence, finding))
}

/// The line that sets a device filter.
fn filter_line(evidence: &Evidence, link: &Link, job: &Job, is_set: bool) -> Option<Location> {
    let is_script = |file: &&PathBuf| {
        let name = file_name(file.to_str().unwrap_or_default());
        matches!(name, "CMakeLists.txt" | "Makefile" | "CMakePresets.json")
            || matches!(paths::extension(name), "sh" | "cmake" | "mk" | "env" | "bat" | "ps1")
    };
    let was_run = |file: &&PathBuf| {
        let name = file_name(file.to_str().unwrap_or_default());
        !matches!(paths::extension(name), "sh" | "bat" | "ps1" | "env")
            || is_set
            || evidence.log.ran(name)
            || evidence.script().written_words().any(|word| file_name(&word.text) == name)
    };
    let files: Vec<&PathBuf> = evidence.project_files().iter().filter(is_script).filter(was_run).take(200).collect();
    let in_script = |name: &&str| {
        evidence.mention(name, files.iter().copied(), |line| !line.starts_with('#') && line.contains(['=', ':']))
    };
    let sources = || link.parts.iter().filter_map(|part| evidence.source(&part.source, job));
    let sources: Vec<PathBuf> = sources().take(200).collect();
    let in_source =
        |name: &&str| evidence.mention(name, &sources, |line| line.starts_with("setenv") || line.starts_with("putenv"));
    FILTERS.iter().find_map(|name| in_script(name).or_else(|| in_source(name)))
}
