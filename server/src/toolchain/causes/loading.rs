//! Programs that do not start, or that load the wrong runtime.
//!
//! Where the program is on this machine, `doctor` follows its libraries with the variables of the log.

use std::path::{Path, PathBuf};

use super::undefined::Case;
use super::{grouped, listed, releases};
use crate::finding::{Finding, RuleInfo, Severity};
use crate::toolchain::catalogue::*;
use crate::toolchain::doctor::{self, runtime};
use crate::toolchain::evidence::{Evidence, Installation, Link};
use crate::toolchain::loader::{Environment, Process, Sysroot};
use crate::toolchain::log::{Failure, Job, Seen, Symptom};
use crate::toolchain::paths::{self, file_name};
use crate::toolchain::symbol::Symbol;

pub const LIBRARY_PATH: &str = "LD_LIBRARY_PATH";

fn environment(job: &Job) -> Environment {
    let mut environment = Environment::current();
    for (name, value) in job.variables.iter() {
        match value {
            Some(value) => environment.set(name, value),
            None => environment.unset(name),
        }
    }
    environment
}

fn program(evidence: &Evidence, job: &Job, user: Option<&str>) -> Option<PathBuf> {
    let is_binary = |path: &PathBuf| !evidence.binaries(path).is_empty();
    // An interpreter opens its modules by itself, so such a module is the better root.
    let module = user.filter(|user| {
        paths::is_shared_library(user) && job.program.as_deref().is_none_or(|program| program.contains("python"))
    });
    let mut names =
        [module, job.program.as_deref().filter(|program| program.contains('/')), user].into_iter().flatten();
    names.find_map(|name| evidence.local(name, job.directory.as_deref()).filter(is_binary))
}

fn sysroot(evidence: &Evidence, job: &Job) -> Sysroot {
    Sysroot::host(
        job.directory
            .as_deref()
            .map(Path::new)
            .filter(|folder| folder.is_absolute() && folder.is_dir())
            .unwrap_or(evidence.root),
    )
}

/// The files that the loader would load for a job's program.
pub fn libraries(evidence: &Evidence, job: &Job, user: Option<&str>) -> Vec<PathBuf> {
    let sysroot = sysroot(evidence, job);
    let process = program(evidence, job, user).and_then(|root| Process::start(&sysroot, &environment(job), &root).ok());
    process.iter().flat_map(Process::libraries).map(|library| library.path.clone()).collect()
}

/// What `doctor` finds under one of these rules, if the program is on this machine.
pub fn examined(evidence: &Evidence, job: &Job, user: Option<&str>, rules: &[RuleInfo]) -> Option<Finding> {
    let examination =
        doctor::examine(&sysroot(evidence, job), &environment(job), &[program(evidence, job, user)?]).ok()?;
    examination
        .findings
        .into_iter()
        .find(|finding| finding.severity != Severity::Hint && rules.iter().any(|rule| rule.name == finding.rule))
}

/// A change of variables that `doctor` has tried out comes first. Its other advice cannot know how the program is built.
pub fn with_best_cure(examined: Finding, general: Option<String>) -> Finding {
    let tried = examined
        .help
        .clone()
        .filter(|help| help.contains("`export ") || help.contains("`source ") || help.contains("`unset "));
    let help = match (tried, general) {
        (Some(tried), Some(general)) => Some(format!("{tried}; in general, {general}")),
        (tried, general) => tried.or(general),
    };
    Finding { help, ..examined }
}

/// Without this, the variables of this process stand in for those of the log, and can only confirm what it shows.
pub fn knows_environment(job: &Job) -> bool {
    job.variables.contains_key(LIBRARY_PATH)
}

pub fn is_unified_runtime(symbol: &Symbol) -> bool {
    symbol.name.strip_prefix("ur").is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_uppercase()))
}

pub fn runtimes_on_path(evidence: &Evidence, job: &Job) -> Vec<Installation> {
    let mut found = evidence.installations(None, job);
    found.retain(|installation| installation.origin.starts_with("LD_"));
    found.sort_by_key(|installation| installation.origin != "LD_PRELOAD");
    grouped(found, |installation| installation.release.series())
        .into_iter()
        .filter_map(|same| same.into_iter().next())
        .collect()
}

/// The loader does not find a symbol in the SYCL runtime that it picked.
pub fn wrong_runtime(case: &Case) -> Finding {
    let (evidence, job) = (case.evidence, case.job);
    let rules = [SHADOWED_RUNTIME, SYCL_RUNTIME_MISMATCH];
    let lacks = format!("`{}` is not in the runtime that is loaded", case.symbol.short());
    if let Some(finding) = examined(evidence, job, case.seen.user.as_deref(), &rules) {
        return finding.note(None, lacks);
    }
    let built_with =
        evidence.compiler_installation(case.link.command.as_deref(), job).map(|installation| installation.release);
    let finding = match runtimes_on_path(evidence, job).as_slice() {
        [first, second, ..] => {
            let message = format!(
                "{} finds the SYCL runtime of {} before that of {}, and it lacks a symbol that {} needs",
                first.origin,
                first.release,
                second.release,
                case.user()
            );
            Finding::new(&SHADOWED_RUNTIME, None, message)
                .help(format!("take `{}` off {}; no rebuild is needed", first.path, first.origin))
        }
        [only] if built_with.is_some_and(|built| built.series() != only.release.series()) => {
            let message = format!(
                "{} picks the SYCL runtime of {}, and {} was built with {}",
                only.origin,
                only.release,
                case.user(),
                built_with.unwrap_or(only.release)
            );
            Finding::new(&SHADOWED_RUNTIME, None, message).help(format!(
                "take `{}` off {}, and load the environment of the release that built it",
                only.path, only.origin
            ))
        }
        _ => Finding::new(
            &SHADOWED_RUNTIME,
            None,
            format!("{} likely loads an older SYCL runtime than the one it was built for", case.user()),
        )
        .help(format!(
            "take the older installation off {LIBRARY_PATH}, or install the matching release; `sycl-analyzer doctor \
             PROGRAM` shows which is loaded"
        )),
    };
    finding.note(None, lacks)
}

pub fn not_loaded(evidence: &Evidence) -> Vec<Finding> {
    let symptoms =
        evidence.symptoms(|symptom| if let Symptom::NotLoaded { name } = symptom { Some(name.as_str()) } else { None });
    let is_own = |name: &str| evidence.script().target(name).is_some_and(|target| target.is_library());
    let explain = |same: Vec<(&str, &Seen<Symptom>)>| {
        let (name, seen) = *same.iter().find(|(name, _)| runtime::year_of(name).is_some()).unwrap_or(&same[0]);
        let job = evidence.job(seen);
        let link = evidence.link(job, None);
        let program = job
            .program
            .as_deref()
            .filter(|program| program.contains('/'))
            .map_or("the program".into(), |program| format!("`{}`", file_name(program)));
        let message =
            format!("the loader cannot find {}, which {program} needs", listed(same.iter().map(|(name, _)| name)));
        if is_own(name) {
            let help = match evidence.script().is_cmake {
                true => {
                    "set a run path, as in `set(CMAKE_INSTALL_RPATH \"$ORIGIN/../lib\")` before the targets: \
                     installing removes that of the build tree"
                }
                false => "link with a run path to its directory, as in `-Wl,-rpath,'$$ORIGIN'`",
            };
            let location = link.location().or_else(|| Some(evidence.script().target(name)?.link.location.clone()));
            return Finding::new(&RUNTIME_LIBRARY_NOT_FOUND, location, message).help(help);
        }
        if let Some(finding) = other_soname(evidence, job, &link, name, &program) {
            return finding;
        }
        let is_oneapi = [
            "libsycl", "libsvml", "libimf", "libintlc", "libirng", "libmkl", "libur_", "libumf", "libtbb", "libiomp",
            "libdnnl",
        ]
        .iter()
        .any(|start| name.starts_with(start));
        let help = match is_oneapi {
            true => "load the oneAPI environment (`source /opt/intel/oneapi/setvars.sh`) before running, or link with \
                     a run path to its `lib` directory"
                .into(),
            false => format!("install it, add its directory to {LIBRARY_PATH}, or link with a run path to it"),
        };
        let mut finding = Finding::new(&RUNTIME_LIBRARY_NOT_FOUND, None, message).help(help);
        if let Some(examined) = examined(evidence, job, None, &[RUNTIME_LIBRARY_NOT_FOUND]) {
            finding = Finding { message: finding.message, ..with_best_cure(examined, finding.help) };
        }
        finding
    };
    grouped(symptoms, |(name, _)| is_own(name)).into_iter().map(explain).collect()
}

/// `libsycl.so.N` is missing while the environment has another N.
fn other_soname(evidence: &Evidence, job: &Job, link: &Link, name: &str, program: &str) -> Option<Finding> {
    let year = runtime::year_of(name)?;
    let on_path = runtimes_on_path(evidence, job).into_iter().map(|installation| installation.release);
    let is_unloaded = job.variables.get(LIBRARY_PATH).is_some_and(Option::is_none);
    let compiler = evidence
        .compiler_installation(link.command.as_deref(), job)
        .map(|installation| installation.release)
        .filter(|_| !is_unloaded);
    let loaded = evidence
        .log
        .loaded
        .iter()
        .filter(|(soname, _)| runtime::year_of(soname).is_some())
        .filter_map(|(_, path)| evidence.release_at(path));
    let finding = match on_path.chain(loaded).chain(compiler).next() {
        Some(in_use) if in_use.year == year => return None,
        Some(in_use) => releases::mismatch(program, Some(year.to_string()), Some(in_use), true)
            .note(None, format!("the loader cannot find `{name}`, the runtime of that release")),
        None => examined(evidence, job, None, &[SYCL_RUNTIME_MISMATCH]).filter(|_| !is_unloaded)?,
    };
    let needs_it =
        |path: &PathBuf| evidence.binaries(path).iter().any(|elf| elf.needed.iter().any(|needed| needed == name));
    let prebuilt = link.inputs.iter().find(|input| {
        !input.is_built_here && input.path.as_ref().map_or(paths::is_shared_library(&input.word), needs_it)
    });
    Some(Finding {
        location: prebuilt.and_then(|input| link.written(&input.word)).map(|word| word.location.clone()),
        ..finding
    })
}

/// The cure when the search path picks another copy of a library than the one that the project builds.
fn stale_copy(evidence: &Evidence, job: &Job) -> Option<String> {
    let link = evidence.link(job, None);
    let is_stale = |loaded: &PathBuf| {
        let built =
            loaded.to_str().and_then(|name| link.inputs.get(link.position(name)?)).filter(|input| input.is_built_here);
        built.and_then(|input| input.path.as_ref()).is_some_and(|built| !evidence.sysroot.is_same_file(built, loaded))
    };
    let stale = libraries(evidence, job, None).into_iter().skip(1).find(is_stale)?;
    let folder = job.list(LIBRARY_PATH).find(|folder| stale.parent() == Some(Path::new(folder)))?;
    Some(format!(
        "take `{folder}` off {LIBRARY_PATH}, so that the `{}` that was just built is used",
        file_name(stale.to_str()?)
    ))
}

/// A crash or a strange exception, in a process that holds parts of two runtimes.
pub fn two_runtimes(evidence: &Evidence, seen: &Seen<Symptom>) -> Option<Finding> {
    let job = evidence.job(seen);
    let is_crash = matches!(
        seen.what,
        Symptom::CrashInPluginLoading | Symptom::Failure { kind: Failure::Crash | Failure::Exception, .. }
    );
    is_crash.then_some(())?;
    let symptom =
        format!("this is its symptom, and no fault of the source: {}", seen.line.trim_start_matches("what():").trim());
    if let Some(finding) =
        examined(evidence, job, None, &[SHADOWED_RUNTIME]).filter(|finding| finding.severity == Severity::Error)
    {
        let help = stale_copy(evidence, job)
            .map(|stale| format!("{stale}, or {}", finding.help.as_deref().unwrap_or("rebuild it")));
        return Some(Finding { help: help.or(finding.help.clone()), ..finding.note(None, symptom) });
    }
    let runtimes: Vec<&(String, String)> =
        evidence.log.loaded.iter().filter(|(soname, _)| runtime::abi(soname).is_some()).collect();
    if let [(older, older_path), .., (newer, newer_path)] = runtimes.as_slice()
        && older != newer
    {
        let finding = Finding::new(
            &SHADOWED_RUNTIME,
            None,
            format!("`{older}` and `{newer}` are loaded into one process, where their symbols collide"),
        );
        let finding = finding.note(None, format!("they are `{older_path}` and `{newer_path}`")).note(None, symptom);
        let is_suspect = |folder: &&str| {
            evidence.release_at(folder).is_none()
                && evidence.log.loaded.iter().any(|(_, path)| paths::parent(path) == *folder)
        };
        let folders = listed(job.list(LIBRARY_PATH).filter(is_suspect).chain([paths::parent(older_path)]));
        return Some(
            finding.help(format!("take {folders} off {LIBRARY_PATH}, or rebuild the library that needs `{older}`")),
        );
    }
    let (_, trace) = *evidence.symptoms(|symptom| (*symptom == Symptom::CrashInPluginLoading).then_some(())).first()?;
    let on_path = runtimes_on_path(evidence, evidence.job(trace));
    // Only releases up to 2022 open their back ends by name, so the newest on the path is the intruder.
    let help = match on_path.iter().max_by_key(|installation| installation.release).filter(|_| on_path.len() > 1) {
        Some(intruder) => format!(
            "take `{}` off {LIBRARY_PATH}, and keep only the installation that built the program",
            intruder.path
        ),
        None => format!("keep only the installation that built the program on {LIBRARY_PATH}"),
    };
    let message = "the SYCL runtime crashes while it opens its back ends, likely because it finds the `libpi_*.so` of \
                   another release";
    Some(
        Finding::new(&SHADOWED_RUNTIME, None, message)
            .note(None, "the back-trace ends in `dlopen`, under `pi::loadOsLibrary`")
            .help(help),
    )
}
