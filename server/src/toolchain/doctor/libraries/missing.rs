use std::path::{Path, PathBuf};

use super::title;
use crate::finding::{distinct, listed};
use crate::toolchain::catalogue::{NO_DEVICE, RUNTIME_LIBRARY_NOT_FOUND, SYCL_RUNTIME_MISMATCH};
use crate::toolchain::doctor::Launch;
use crate::toolchain::doctor::cure::{Action, Change, LIBRARY_PATH};
use crate::toolchain::doctor::fault::Fault;
use crate::toolchain::doctor::file_names::{directory_of, name_of, shell_word};
use crate::toolchain::doctor::load::imports_from;
use crate::toolchain::doctor::runtime::{abi, release_of, titled, year_of};
use crate::toolchain::loader::{Failure, Process, Reason};

/// A file with more missing libraries than this is not searched further.
const MAX_NAMES: usize = 64;

/// They come with the system or a driver, so without them a device is lost and the runtime is still whole.
const DEVICE_LIBRARIES: [&str; 3] = ["libze_loader.so.1", "libOpenCL.so.1", "libcuda.so.1"];

/// One fault for all the names that one load does not find, since they mostly go missing together.
pub fn missing(launch: Launch, process: &Process, failures: &[&Failure]) -> Option<Fault> {
    let names = distinct(failures.iter().map(|failure| &failure.name)).into_iter().take(MAX_NAMES);
    let firsts = names.filter_map(|name| failures.iter().find(|failure| failure.name == *name));
    let mut wanted: Vec<_> = firsts.map(|&failure| (failure, best_copy(launch, process, failure))).collect();
    wanted.sort_by_key(|(failure, _)| abi(&failure.name).is_none());
    let (first, first_copy) = wanted.first()?;
    if let Some(fault) = wrong_soname(launch, process, first, first_copy.as_deref()) {
        return Some(without_second_runtime(process, failures, fault));
    }
    let is_on_demand = |failure: &Failure| {
        let is_opened =
            |library: &crate::toolchain::loader::Library| library.is_opened && library.path != launch.root.path;
        !failure.requester.elf.needed.contains(&failure.name) || failure.requester.chain().any(is_opened)
    };
    if wanted
        .iter()
        .all(|(failure, copy)| copy.is_none() && DEVICE_LIBRARIES.contains(&&*failure.name) && is_on_demand(failure))
    {
        let message = format!("`{}`, which {} needs, is not installed", first.name, title(launch, &first.requester));
        return Some(Fault::new(&NO_DEVICE, &first.name, message).advice(package_advice(&first.name)));
    }
    Some(without_second_runtime(process, failures, not_found(launch, process, &wanted)))
}

/// Where the missing runtime would be the second in its process, finding it would only bring on a crash.
fn without_second_runtime(process: &Process, failures: &[&Failure], fault: Fault) -> Fault {
    let loaded = process.libraries().iter().filter_map(|library| Some((library.soname(), library.requester.as_ref()?)));
    let wanted = loaded.chain(failures.iter().map(|failure| (failure.name.as_str(), &failure.requester)));
    let mut runtimes: Vec<_> = wanted.filter(|(name, _)| abi(name).is_some()).collect();
    runtimes.sort_by_key(|(name, _)| abi(name));
    match &runtimes[..] {
        [(older, user), .., (newer, _)]
            if abi(older) != abi(newer) && failures.iter().any(|failure| abi(&failure.name).is_some()) =>
        {
            let advice = format!(
                "rebuild {} with the compiler of `{newer}`: one process cannot also hold `{older}`",
                user.path.display()
            );
            Fault { changes: Vec::new(), ..fault }.advice(advice)
        }
        _ => fault,
    }
}

fn not_found(launch: Launch, process: &Process, wanted: &[(&Failure, Option<PathBuf>)]) -> Fault {
    let names = listed(wanted.iter().map(|(failure, _)| format!("`{}`", failure.name)));
    let requesters = listed(wanted.iter().map(|(failure, _)| failure.requester.path.display()));
    let verb = if wanted.len() == 1 { "is" } else { "are" };
    let mut fault = Fault::new(
        &RUNTIME_LIBRARY_NOT_FOUND,
        "",
        format!("{names}, needed by {requesters}, {verb} on no search path"),
    );
    let mut advice = Vec::new();
    for (failure, copy) in wanted {
        let Some(copy) = copy else {
            let others = launch.other_sonames(process, &failure.name, &failure.requester);
            fault.notes.extend(
                others.first().map(|other| format!("{} is another version, and cannot stand in", other.display())),
            );
            advice.push(package_advice(&failure.name));
            continue;
        };
        let directory = directory_of(copy);
        fault.notes.push(format!("{} is in {}", titled(launch.sysroot, &failure.name, copy), directory.display()));
        fault.changes.push(Change::new(Action::PutLast, LIBRARY_PATH, directory));
        if process.search_path(&failure.requester).contains(&(directory.into(), Reason::Cache)) {
            advice.push("renew the system's list of libraries: `sudo ldconfig`".into());
        } else if let Some(script) = launch.machine.places.script_for(launch.sysroot, copy) {
            advice.push(format!("load the toolkit: `source {}`", shell_word(script)));
        }
    }
    // No variable cures a library that is not there.
    if wanted.iter().any(|(_, copy)| copy.is_none()) {
        fault.changes.clear();
    }
    fault.advice(Some(distinct(advice).join(", and ")).filter(|advice| !advice.is_empty()))
}

/// A runtime that is missing where one of another soname is in use, or is all there is.
fn wrong_soname(launch: Launch, process: &Process, failure: &Failure, copy: Option<&Path>) -> Option<Fault> {
    let Failure { name, requester, .. } = failure;
    abi(name)?;
    let others = launch.other_sonames(process, name, requester);
    let in_use =
        others.iter().find_map(|other| process.candidates(name_of(other), requester).next()).map(|(path, _)| path);
    let other = in_use.as_ref().or(others.first().filter(|_| copy.is_none()))?;
    let built_with = release_of(launch.sysroot, &requester.path).map(|release| release.to_string());
    let wanted = built_with.or_else(|| year_of(name).map(|year| year.to_string()));
    let message = format!(
        "{} needs `{name}`{}, but {} is {} in {}",
        requester.path.display(),
        wanted.as_ref().map(|release| format!(" ({release})")).unwrap_or_default(),
        if in_use.is_some() { "the runtime on its search path" } else { "the one installed" },
        titled(launch.sysroot, name_of(other), other),
        directory_of(other).display(),
    );
    let rebuild = format!("rebuild {} with the compiler of `{}`", name_of(&requester.path), name_of(other));
    let fault = Fault::new(&SYCL_RUNTIME_MISMATCH, name, message);
    Some(match copy {
        Some(copy) => fault
            .notes([format!("{} is installed in {}", titled(launch.sysroot, name, copy), directory_of(copy).display())])
            .changes([Change::new(Action::Remove, LIBRARY_PATH, directory_of(other))])
            .changes([Change::new(Action::PutFirst, LIBRARY_PATH, directory_of(copy))])
            .advice(rebuild),
        None => fault.advice(format!("{}, or {rebuild}", install_runtime(wanted.as_deref()))),
    })
}

/// The first copy that has all that the requester wants of it, else the first.
fn best_copy(launch: Launch, process: &Process, failure: &Failure) -> Option<PathBuf> {
    let Failure { name, requester, .. } = failure;
    let copies = launch.copies(process, name, requester);
    let fits = |copy: &&PathBuf| {
        let Ok(elf) = launch.sysroot.elf(copy) else { return false };
        let mut versions = requester.elf.needed_versions.iter().filter(|need| need.library == *name);
        let imports =
            imports_from(name).map(|is_import| requester.elf.undefined().filter(move |symbol| is_import(symbol.name)));
        versions.all(|need| elf.has_version(&need.name))
            && imports.into_iter().flatten().all(|symbol| symbol.is_weak || elf.defines(symbol.name))
    };
    copies.iter().filter(|_| copies.len() > 1).find(fits).or(copies.first()).cloned()
}

pub(super) fn install_runtime(release: Option<&str>) -> String {
    let Some(release) = release else { return "install the runtime that it was built for".into() };
    let series: Vec<&str> = release.split('.').take(2).collect();
    format!("install the {release} runtime, for instance with `pip install 'intel-sycl-rt=={}.*'`", series.join("."))
}

/// What to install for a library that is nowhere.
pub fn package_advice(name: &str) -> String {
    if let Some(year) = year_of(name) {
        return install_runtime(Some(&year.to_string()));
    }
    let package = match name_of(Path::new(name)).split(".so").next().unwrap_or_default() {
        "libumf" => "UMF (`umf` on PyPI and conda)",
        "libhwloc" => "hwloc (`tcmlib` on PyPI, `libhwloc15` on Debian and Ubuntu)",
        "libtbb" | "libtbbmalloc" => "oneTBB (`tbb` on PyPI and conda)",
        "libsvml" | "libimf" | "libirng" | "libintlc" => {
            "Intel's compiler libraries (`intel-cmplr-lib-rt` on PyPI and conda)"
        }
        "libiomp5" => "Intel's OpenMP runtime (`intel-openmp` on PyPI and conda)",
        "libOpenCL" => "an OpenCL loader (`ocl-icd-libopencl1` on Debian and Ubuntu, `intel-opencl-rt` on PyPI)",
        "libze_loader" => "the Level Zero loader (`libze1` on Debian and Ubuntu, `level-zero` on conda)",
        "libigdgmm" => "Intel's graphics memory library (`libigdgmm12` on Debian and Ubuntu)",
        "libcuda" => "NVIDIA's driver (in a container, `--gpus all` brings it in)",
        "libamdhip64" => "the release of ROCm that has it",
        stem if stem.starts_with("libur_") => {
            "the Unified Runtime of the same release (`intel-cmplr-lib-ur` on PyPI and conda)"
        }
        stem if stem.starts_with("libmkl_sycl") => "oneMKL's SYCL libraries (`mkl-dpcpp` on PyPI)",
        _ => return format!("install the package that has `{name}`, or add its directory to {LIBRARY_PATH}"),
    };
    format!("install {package}")
}
