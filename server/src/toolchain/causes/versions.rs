//! Libraries that are found, and are too old: libstdc++, libc and the OpenCL loader.

use super::grouped;
use super::loading::{LIBRARY_PATH, examined, knows_environment, with_best_cure};
use super::undefined::{Case, Cause};
use crate::finding::Finding;
use crate::toolchain::catalogue::*;
use crate::toolchain::evidence::Evidence;
use crate::toolchain::log::{Job, Reporter, Seen, Symptom};
use crate::toolchain::paths::{self, file_name};
use crate::toolchain::symbol::Symbol;

/// Entry points that came after OpenCL 1.2.
const NEWER_OPENCL: [&str; 20] = [
    "clCreateCommandQueueWithProperties",
    "clCreatePipe",
    "clGetPipeInfo",
    "clSVM",
    "clEnqueueSVM",
    "clCreateSamplerWithProperties",
    "clSetKernelArgSVMPointer",
    "clSetKernelExecInfo",
    "clCreateProgramWithIL",
    "clCloneKernel",
    "clGetKernelSubGroupInfo",
    "clGetDeviceAndHostTimer",
    "clGetHostTimer",
    "clSetDefaultDeviceCommandQueue",
    "clSetProgramSpecializationConstant",
    "clSetProgramReleaseCallback",
    "clCreateBufferWithProperties",
    "clCreateImageWithProperties",
    "clSetContextDestructorCallback",
    "clEnqueueSVMMigrateMem",
];

/// An object carries no symbol versions, so these are known by name: each with the release that first had it.
const NEWER_LIBRARY: [(&str, &str); 8] = [
    ("std::__throw_bad_array_new_length", "libstdc++ 11"),
    ("std::__exception_ptr::exception_ptr::_M_release", "libstdc++ 11"),
    ("std::__glibcxx_assert_fail", "libstdc++ 12"),
    ("std::ios_base_library_init", "libstdc++ 13"),
    ("std::basic_string::_M_replace_cold", "libstdc++ 13"),
    ("__cxa_call_terminate", "libstdc++ 14"),
    ("__libc_single_threaded", "glibc 2.32"),
    ("__isoc23_", "glibc 2.38"),
];

/// A library, the version that it lacks, and who needs that.
type Need<'a> = (&'a String, &'a String, &'a String);

pub fn explain(evidence: &Evidence) -> Vec<Finding> {
    let symptoms = evidence.symptoms(|symptom| match symptom {
        Symptom::VersionNotFound { library, version, required_by } => Some((library, version, required_by)),
        _ => None,
    });
    let explain = |same: Vec<(Need, &Seen<Symptom>)>| {
        let ((library, version, required_by), seen) =
            *same.iter().max_by_key(|((_, version, _), _)| (version.starts_with("GLIBC"), version_numbers(version)))?;
        let job = evidence.job(seen);
        let finding = missing_version(evidence, job, version, &format!("`{}`", file_name(required_by)), Some(library));
        let rule = *ALL.iter().find(|rule| rule.name == finding.rule)?;
        let rules = if knows_environment(job) && rule.name == SHADOWED_RUNTIME.name {
            vec![rule, SYCL_RUNTIME_MISMATCH]
        } else {
            vec![rule]
        };
        Some(
            examined(evidence, job, Some(required_by), &rules)
                .map_or(finding.clone(), |examined| with_best_cure(examined, finding.help)),
        )
    };
    grouped(symptoms, |((library, ..), _)| paths::library_name(library))
        .into_iter()
        .take(8)
        .filter_map(explain)
        .collect()
}

fn version_numbers(version: &str) -> Vec<u32> {
    version.split(['_', '.']).filter_map(|number| number.parse().ok()).collect()
}

fn missing_version(evidence: &Evidence, job: &Job, version: &str, user: &str, library: Option<&str>) -> Finding {
    let found = |name: &str| library.map_or_else(|| format!("the {name} that is found"), |path| format!("`{path}`"));
    let message = |name: &str| format!("{user} needs `{version}`, and {} does not have it", found(name));
    if version.starts_with("GLIBC_") {
        let help = format!("rebuild {user} on this system or an older one; glibc cannot be swapped for one program");
        return Finding::new(&LIBSTDCXX_TOO_OLD, None, message("libc")).help(help);
    }
    if ["GLIBCXX_", "CXXABI_", "GCC_"].iter().any(|start| version.starts_with(start)) {
        let gcc = match version_numbers(version).as_slice() {
            [3, 4, minor @ (26..)] => format!(
                " (that of GCC {} or later)",
                [9, 9, 9, 11, 12, 13, 13, 14, 15].get(*minor as usize - 26).unwrap_or(&16)
            ),
            _ => String::new(),
        };
        let help = format!(
            "put the newer libstdc++{gcc} first on the search path, link with the newer compiler, or link with \
             `-static-libstdc++`"
        );
        return Finding::new(&LIBSTDCXX_TOO_OLD, None, message("libstdc++")).help(help);
    }
    if version.starts_with("OPENCL_") {
        return old_opencl_loader(evidence, job, message("`libOpenCL.so.1`"), library.map(paths::parent));
    }
    let folder = library.map(paths::parent).filter(|folder| !folder.is_empty());
    let help = format!(
        "take {} off {LIBRARY_PATH}, so that the copy it was built with is found; if there is no other, update this \
         one",
        folder.map_or("its directory".into(), |folder| format!("`{folder}`"))
    );
    Finding::new(&SHADOWED_RUNTIME, None, message("library")).help(help)
}

pub fn too_old_for_symbol(case: &Case) -> Option<Cause> {
    let is_missing_altogether = case.seen.defined_in.is_some()
        || case.all.iter().any(|symbol| symbol.name.starts_with("__gxx_personality") && symbol.version.is_none());
    let is_system = |version: &&str| ["GLIBCXX_", "CXXABI_", "GLIBC_2"].iter().any(|start| version.starts_with(start));
    let finding = match case.symbol.version.as_deref().filter(is_system) {
        _ if is_missing_altogether => return None,
        Some(version) => missing_version(case.evidence, case.job, version, &case.user(), None),
        None => {
            let (_, release) = NEWER_LIBRARY.iter().find(|(start, _)| case.symbol.name.starts_with(start))?;
            let message = format!("{} was compiled for {release} or later, and meets an older one", case.user());
            Finding::new(&LIBSTDCXX_TOO_OLD, None, message)
                .help("link and run with the newer compiler and its libraries, or rebuild it with the older one")
        }
    };
    Some(Cause::keyed("", finding.note(None, format!("`{}` is undefined", case.symbol.short()))))
}

pub fn opencl_for_symbol(case: &Case) -> Option<Cause> {
    let is_newer = |symbol: &Symbol| NEWER_OPENCL.iter().any(|start| symbol.name.starts_with(start));
    let is_opencl = |symbol: &&Symbol| {
        symbol.name.strip_prefix("cl").is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_uppercase()))
    };
    (is_newer(case.symbol) && case.all.iter().filter(is_opencl).all(is_newer) && case.exact_definition().is_none())
        .then_some(())?;
    let user = case.seen.user.as_deref().and_then(|user| case.evidence.local(user, case.job.directory.as_deref()));
    let needs_loader = user.and_then(|path| {
        Some(case.evidence.binaries(&path).first()?.needed.iter().any(|name| name.starts_with("libOpenCL")))
    });
    let is_absent =
        case.evidence.log.symptoms.iter().any(
            |seen| matches!(&seen.what, Symptom::DependencyNotFound { name, .. } if name.starts_with("libOpenCL")),
        );
    let is_linked = case.link.position("-lOpenCL").is_some() && !super::order::comes_too_early(case, "-lOpenCL");
    let is_loaded =
        (case.user_is_shared_library() || case.seen.reporter == Reporter::Loader) && needs_loader != Some(false);
    // Code that uses OpenCL uses its older calls too, and those resolve.
    let is_likely = case.link.command.is_none() && !case.user_is_shared_library();
    (!is_absent && (is_linked || is_loaded || is_likely)).then_some(())?;
    let message = format!(
        "{} needs `{}`, and the first `libOpenCL.so.1` that is found is too old to have it",
        case.user(),
        case.symbol.name
    );
    let linked =
        case.link.position("-lOpenCL").and_then(|index| case.link.inputs[index].path.as_ref()?.parent()?.to_str());
    let mut finding = old_opencl_loader(case.evidence, case.job, message, linked);
    if case.seen.reporter == Reporter::Gnu && is_loaded && !is_linked {
        finding = finding.note(None, format!("the linker searches {LIBRARY_PATH} for what a shared library needs"));
    }
    Some(Cause::keyed("", finding))
}

fn old_opencl_loader(evidence: &Evidence, job: &Job, message: String, folder: Option<&str>) -> Finding {
    let has_loader = |folder: &&str| {
        evidence.local(folder, job.directory.as_deref()).is_some_and(|folder| folder.join("libOpenCL.so.1").exists())
    };
    let proved = folder.or_else(|| job.list(LIBRARY_PATH).find(has_loader));
    let finding = Finding::new(&OPENCL_LOADER_TOO_OLD, None, message);
    match proved.or_else(|| job.list(LIBRARY_PATH).find(|folder| folder.to_ascii_lowercase().contains("cuda"))) {
        Some(folder) => finding
            .note(None, format!("it {}comes from `{folder}`", if proved.is_some() { "" } else { "likely " }))
            .help(format!(
                "take `{folder}` off {LIBRARY_PATH} and the link line, or put the oneAPI or system loader before it"
            )),
        None => finding.help(format!(
            "put the oneAPI or system loader first on {LIBRARY_PATH}; `ldd` shows which is found, and older CUDA \
             toolkits ship such a one"
        )),
    }
}
