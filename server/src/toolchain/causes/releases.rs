//! Code that meets the SYCL runtime, the compiler or the driver of another release.

use std::path::PathBuf;

use super::undefined::{Case, Cause};
use super::{fsycl, listed, loading};
use crate::finding::Finding;
use crate::toolchain::catalogue::{MIXED_TOOLCHAINS, SYCL_RUNTIME_MISMATCH};
use crate::toolchain::doctor::runtime::year_of;
use crate::toolchain::elf::Release;
use crate::toolchain::evidence::{Evidence, Installation, Link, container};
use crate::toolchain::log::{Job, Reporter, Symptom};
use crate::toolchain::paths::{self, file_name};

pub const CLEAN_SHELL: &str =
    "start a clean shell, load one oneAPI release in it, and rebuild in a fresh build directory";

/// Every release exports these, so only a link with no runtime of this namespace lacks them.
const CORE: [&str; 8] = [
    "get_device",
    "get_context",
    "wait",
    "queue",
    "get_devices",
    "get_platforms",
    "default_selector_v",
    "make_error_code",
];

/// An undefined SYCL symbol, although a runtime is linked or loaded.
pub fn explain(case: &Case) -> Option<Cause> {
    let is_runtime =
        case.symbol.is_sycl() || case.seen.reporter == Reporter::Loader && loading::is_unified_runtime(case.symbol);
    (is_runtime && !case.evidence.uses_other_sycl()).then_some(())?;
    if case.seen.reporter == Reporter::Loader {
        return Some(Cause::keyed("", loading::wrong_runtime(case)));
    }
    let (evidence, link) = (case.evidence, case.link);
    let installations = evidence.installations(link.command.as_deref(), case.job);
    let in_use = installations.first().map(|installation| installation.release);
    let needed = evidence.symptoms(|symptom| match symptom {
        Symptom::DependencyNotFound { name, needed_by } if Some(needed_by) == case.seen.user.as_ref() => {
            year_of(name).zip(Some(name))
        }
        _ => None,
    });
    let needed = needed.first().map(|(needed, _)| *needed);
    let is_old_namespace = case.symbol.name.starts_with("cl::");
    let is_foreign = match (needed, in_use) {
        (Some((year, _)), Some(release)) => year != release.year,
        (Some((year, _)), None) => year < 2025,
        (None, release) => {
            release.is_some_and(|release| is_old_namespace == (release.year >= 2023) && case.symbol.owner().len() > 1)
        }
    };
    let has_runtime =
        link.command.as_ref().is_some_and(|command| command.has_fsycl()) || link.position("-lsycl").is_some();
    let lacks_core = case.siblings().any(|symbol| CORE.contains(&symbol.leaf()) && symbol.abi.is_none())
        || case.siblings().count() > 12;
    let is_left_out = match link.real_command() {
        Some(command) => fsycl::lacks_flag(command) && !has_runtime && !(needed.is_some() && is_foreign),
        None => {
            lacks_core && !is_foreign && !(is_old_namespace && has_runtime)
                || !has_runtime && link.command.as_deref().is_some_and(fsycl::lacks_flag) && !is_foreign
        }
    };
    if is_left_out
        || case.seen.defined_in.is_some()
        || case.exact_definition().is_some()
        || super::order::comes_too_early(case, "-lsycl")
    {
        return None;
    }
    if let Some(finding) = mixed(&installations) {
        let note = format!("`{}` is undefined, as one release's code meets the other's libsycl", case.symbol.short());
        return Some(Cause::keyed("", finding.note(None, note)));
    }

    let user = case.seen.user.as_deref().map(container);
    let input = user.and_then(|user| link.inputs.get(link.position(user)?));
    let built_by = input.and_then(|input| evidence.binaries(input.path.as_ref()?).iter().find_map(|elf| elf.release()));
    let in_use = in_use.or_else(|| evidence.binaries(&linked_runtime(evidence, link, case.job)?).first()?.release());
    let (proof, release) =
        match (needed, built_by.filter(|built| in_use.is_none_or(|used| used.series() != built.series()))) {
            (Some((year, name)), built) => (
                format!("it needs `{name}`, which the linker does not find"),
                Some(built.map_or(year.to_string(), |built| built.to_string())),
            ),
            (None, Some(built)) => (format!("its `.comment` section names DPC++ {built}"), Some(built.to_string())),
            (None, None) if is_old_namespace => (
                "it uses `cl::sycl`, and libsycl has exported `sycl::_V1` since 2023".into(),
                Some("2022 or earlier".into()),
            ),
            (None, None) => {
                ("`readelf -p .comment` on it and on libsycl would prove it, by naming both releases".into(), None)
            }
        };
    let subject = input
        .filter(|input| paths::is_object(&input.word))
        .map_or_else(|| case.user(), |input| format!("`{}`", input.word));
    let is_prebuilt =
        user.is_some_and(|user| !paths::is_object(user)) && input.is_none_or(|input| !input.is_built_here);
    let finding = mismatch(&subject, release, in_use, is_prebuilt)
        .note(None, format!("`{}` is undefined", case.symbol.short()))
        .note(None, proof);
    let location = user.filter(|_| is_prebuilt).and_then(|user| link.written(user)).map(|word| word.location.clone());
    Some(Cause::at_its_place(Finding { location, ..finding }))
}

pub fn mismatch(subject: &str, built_with: Option<String>, in_use: Option<Release>, is_prebuilt: bool) -> Finding {
    let used = in_use.map_or("the one in use".into(), |release| format!("the {release} that is in use"));
    let message = match built_with {
        Some(release) => format!("{subject} was built with DPC++ {release}, which is another release than {used}"),
        None => format!("{subject} was likely built with another release of DPC++ than {used}"),
    };
    Finding::new(&SYCL_RUNTIME_MISMATCH, None, message).help(match is_prebuilt {
        true => {
            format!("rebuild {subject} with the current compiler, or use the release that it was made for everywhere")
        }
        false => "delete the build directory, and rebuild every object with the current compiler".into(),
    })
}

pub fn mixed(installations: &[Installation]) -> Option<Finding> {
    let distinct = super::grouped(installations, |installation| installation.release.series());
    let [first, second, ..] = distinct.as_slice() else { return None };
    let message = format!("this build mixes the oneAPI releases {} and {}", first[0].release, second[0].release);
    let mut finding = Finding::new(&MIXED_TOOLCHAINS, None, message);
    for same in &distinct {
        let origins =
            listed(same.iter().map(|installation| installation.origin)).replace("`the compiler`", "the compiler");
        finding = finding.note(None, format!("{} comes in by {origins}: {}", same[0].release, same[0].path));
    }
    Some(finding.help(CLEAN_SHELL))
}

pub fn unreadable_bitcode(evidence: &Evidence) -> Option<Finding> {
    let (_, seen) = *evidence.symptoms(|symptom| (*symptom == Symptom::UnreadableBitcode).then_some(())).first()?;
    let job = evidence.job(seen);
    let known = mixed(&evidence.installations(evidence.link(job, None).command.as_deref(), job));
    let finding = known.unwrap_or_else(|| {
        let message = "the device driver or tool likely belongs to an older oneAPI release than the compiler, and \
                       cannot read its code";
        let help = "start a clean shell and load one oneAPI release in it; check `OCL_ICD_VENDORS`, \
                    `OCL_ICD_FILENAMES` and /etc/OpenCL/vendors for an older driver";
        Finding::new(&MIXED_TOOLCHAINS, None, message).help(help)
    });
    Some(finding.note(None, &seen.line))
}

/// The libsycl that `-fsycl` adds to a link, if it is on this machine and the evidence says which it is.
pub fn linked_runtime(evidence: &Evidence, link: &Link, job: &Job) -> Option<PathBuf> {
    let command = link.command.as_deref().filter(|command| command.has_fsycl())?;
    let named = evidence
        .library_folders(command, job)
        .into_iter()
        .map(|folder| folder.join("libsycl.so"))
        .find(|path| path.is_file());
    named.or_else(|| {
        // The compiler on this shell's PATH counts only if it is the one that made the objects.
        let objects =
            link.inputs.iter().filter(|input| paths::is_object(&input.word)).filter_map(|input| input.path.as_ref());
        let newest = objects.take(50).filter_map(|path| evidence.binaries(path).first()?.release()).max()?;
        let folders: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH")?).collect();
        let runtime = folders
            .iter()
            .find(|folder| folder.join(file_name(command.driver())).is_file())?
            .with_file_name("lib")
            .join("libsycl.so");
        (evidence.binaries(&runtime).first()?.release()? == newest).then_some(runtime)
    })
}
