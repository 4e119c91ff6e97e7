use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::missing::{install_runtime, package_advice};
use super::{picked, shadowed, title};
use crate::finding::listed;
use crate::toolchain::catalogue::{
    LIBSTDCXX_TOO_OLD, NO_DEVICE, OPENCL_LOADER_TOO_OLD, RUNTIME_LIBRARY_NOT_FOUND, SHADOWED_RUNTIME,
    SYCL_RUNTIME_MISMATCH,
};
use crate::toolchain::doctor::Launch;
use crate::toolchain::doctor::cure::{Action, Change, LIBRARY_PATH, PRELOAD};
use crate::toolchain::doctor::fault::Fault;
use crate::toolchain::doctor::file_names::{directory_of, name_of, shell_word};
use crate::toolchain::doctor::runtime::{is_runtime, release_of, titled};
use crate::toolchain::elf::Kind;
use crate::toolchain::loader::{Library, Process, Reason};

/// A file that the loader took, and that will not do.
pub struct Unfit {
    pub name: String,
    pub path: PathBuf,
    pub reason: Reason,
    pub requester: Arc<Library>,
    pub lack: Lack,
}

pub enum Lack {
    Versions(Vec<String>),
    Symbols(Vec<String>),
    /// It is this, and no shared library.
    Validity(String),
}

impl Unfit {
    pub fn new(library: &Library, requester: Arc<Library>, lack: Lack) -> Self {
        Self {
            name: library.soname().into(),
            path: library.path.clone(),
            reason: library.reason.clone(),
            requester,
            lack,
        }
    }

    fn is_cured_by(&self, launch: Launch, copy: &Path) -> bool {
        launch.sysroot.elf(copy).is_ok_and(|elf| match &self.lack {
            // A copy without any versions would load, and then fail on a symbol.
            Lack::Versions(versions) => versions.iter().all(|version| elf.defined_versions.contains(version)),
            Lack::Symbols(symbols) => symbols.iter().all(|symbol| elf.defines(symbol)),
            Lack::Validity(_) => elf.kind == Kind::SharedLibrary,
        })
    }

    fn message(&self, launch: Launch) -> String {
        let (requester, name) = (title(launch, &self.requester), &self.name);
        let picked = picked(launch, &self.path, &self.reason);
        let wanted = match &self.lack {
            Lack::Validity(why) => return format!("{requester} needs `{name}`, but {picked} is {why}"),
            Lack::Versions(versions) => listed(versions.iter().map(|version| format!("`{version}`"))),
            Lack::Symbols(symbols) => {
                let first = cpp_demangle::Symbol::new(&symbols[0]).ok().and_then(|symbol| symbol.demangle().ok());
                let more = (symbols.len() > 1).then(|| format!(" and {} more", symbols.len() - 1));
                format!("`{}`{}", first.as_ref().unwrap_or(&symbols[0]), more.unwrap_or_default())
            }
        };
        format!("{requester} needs {wanted} from `{name}`, which {picked} lacks")
    }
}

pub fn unfit(launch: Launch, process: &Process, unfit: &Unfit) -> Fault {
    let Unfit { name, path, reason, requester, lack } = unfit;
    let better = launch.copies(process, name, requester).into_iter().find(|copy| unfit.is_cured_by(launch, copy));
    let message = unfit.message(launch);
    let fault = |rule| Fault::new(rule, path.display().to_string(), &message);
    let displacing = better.iter().flat_map(|better| Change::displacing(path, reason, better));
    let is_system_version =
        |version: &String| ["GLIBC", "CXXABI_", "GCC_"].iter().any(|start| version.starts_with(start));
    let is_too_old = !matches!(lack, Lack::Validity(_));
    let fault = if matches!(lack, Lack::Versions(versions) if versions.iter().any(is_system_version)) {
        old_system_library(launch, unfit, better.as_deref(), &message)
    } else if is_too_old && name.starts_with("libOpenCL.so") {
        // The directory is mostly CUDA's, whose other libraries are still wanted.
        let behind = (*reason == Reason::LibraryPath && better.is_some())
            .then(|| Change::new(Action::PutLast, LIBRARY_PATH, directory_of(path)));
        let advice = format!("{}, and put it before {}", package_advice(name), directory_of(path).display());
        fault(&OPENCL_LOADER_TOO_OLD).changes(behind).changes(displacing).advice(better.is_none().then_some(advice))
    } else if is_too_old && name.starts_with("libze_loader.so") {
        fault(&NO_DEVICE).changes(displacing).advice(format!("{} in a newer version", package_advice(name)))
    } else if requester.reason == Reason::Preload && is_runtime(requester.soname()) {
        let message =
            format!("{PRELOAD} brings in {} without the rest of its release: {message}", requester.path.display());
        let advice = "preload that release's own libraries with it".to_owned();
        Fault::new(&SHADOWED_RUNTIME, PRELOAD, message)
            .changes([Change::new(Action::Remove, PRELOAD, &requester.path)])
            .advice(advice)
    } else if let Some(better) = &better {
        shadowed(path, reason, better, message)
    } else if is_too_old && (is_runtime(name) || name.starts_with("libur_") || name.starts_with("libumf")) {
        let wanted = release_of(launch.sysroot, &requester.path).map(|release| release.to_string());
        let rebuild = format!(", or rebuild {} with the compiler of the installed one", name_of(&requester.path));
        let advice = install_runtime(wanted.as_deref()) + if is_runtime(name) { &rebuild } else { "" };
        fault(&SYCL_RUNTIME_MISMATCH).advice(advice)
    } else {
        fault(&RUNTIME_LIBRARY_NOT_FOUND).advice(format!("replace {}: {}", path.display(), package_advice(name)))
    };
    fault.notes(better.map(|better| {
        format!("the {} in {} would do", titled(launch.sysroot, name, &better), directory_of(&better).display())
    }))
}

fn old_system_library(launch: Launch, unfit: &Unfit, better: Option<&Path>, message: &str) -> Fault {
    let Unfit { name, path, reason, requester, .. } = unfit;
    let directory = directory_of(path);
    let fault = Fault::new(&LIBSTDCXX_TOO_OLD, directory.display().to_string(), message);
    let is_from_gcc = name.starts_with("libstdc++") || name.starts_with("libgcc_s");
    let changes = better.into_iter().flat_map(|better| {
        // The parts of glibc cannot be mixed, so none of them is preloaded.
        let preload = Change::new(Action::PutFirst, PRELOAD, better);
        let mut changes = Change::displacing(path, reason, better);
        changes.retain(|change| *change != preload);
        (is_from_gcc && *reason != Reason::Preload).then_some(preload).into_iter().chain(changes)
    });
    let conda = directory.parent().filter(|prefix| launch.sysroot.exists(prefix.join("conda-meta")));
    let rebuild = format!("rebuild {} on this system", name_of(&requester.path));
    let advice = match conda {
        _ if !is_from_gcc => format!("use a system with a newer glibc, or {rebuild}"),
        Some(prefix) => format!("update it: `conda install -p {} -c conda-forge libstdcxx-ng`", shell_word(prefix)),
        None => format!("update {} to that of a newer GCC, or {rebuild}", path.display()),
    };
    fault.changes(changes).advice(advice)
}
