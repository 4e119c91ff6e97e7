//! Turns what the user names into the roots of processes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail, ensure};

use super::Machine;
use super::cure::{Action, Change, LIBRARY_PATH};
use super::fault::Fault;
use super::file_names::{directory_of, shell_word};
use super::places::PREFIX_VARIABLES;
use super::prefix::Prefix;
use super::runtime::{self, is_runtime};
use super::selector::Selection;
use crate::finding::{Severity, distinct};
use crate::toolchain::catalogue::RUNTIME_LIBRARY_NOT_FOUND;
use crate::toolchain::elf::Kind;
use crate::toolchain::loader::{Environment, Sysroot};

pub(super) struct Root {
    pub path: PathBuf,
    /// The Python that imports it.
    pub host: Option<PathBuf>,
    pub prefix: Option<Arc<Prefix>>,
}

impl Root {
    fn alone(path: PathBuf) -> Self {
        Self { path, host: None, prefix: None }
    }
}

/// The roots, and what is wrong where a target has none.
pub(super) fn roots(
    machine: &Machine,
    environment: &Environment,
    targets: &[PathBuf],
) -> anyhow::Result<(Vec<Root>, Vec<Fault>)> {
    let sysroot = machine.sysroot;
    let (mut roots, mut faults) = (Vec::new(), Vec::new());
    if targets.is_empty() {
        roots = of_shell(sysroot, environment);
        faults.extend(roots.is_empty().then(|| no_runtime(machine)));
    }
    for target in distinct(targets.iter().map(|target| locate(sysroot, environment, target))) {
        if sysroot.is_directory(&target) {
            let found = of_prefix(sysroot, target.clone());
            faults.extend(found.is_empty().then(|| no_user(&target)));
            roots.extend(found);
        } else {
            check_binary(sysroot, &target).with_context(|| format!("cannot examine {}", target.display()))?;
            roots.push(Root::alone(target));
        }
    }
    if roots.is_empty() {
        faults.extend(Selection::read(environment, None).fault);
    }
    Ok((roots, faults))
}

/// A bare name that is not in the working directory is a program on `PATH`.
fn locate(sysroot: &Sysroot, environment: &Environment, target: &Path) -> PathBuf {
    let is_command = target.components().count() == 1 && !sysroot.exists(target);
    let mut on_path =
        environment.list("PATH").filter(|_| is_command).map(|directory| Path::new(directory).join(target));
    sysroot.absolute(on_path.find(|path| sysroot.exists(path)).as_deref().unwrap_or(target))
}

fn check_binary(sysroot: &Sysroot, path: &Path) -> anyhow::Result<()> {
    let elf = sysroot.elf(path)?;
    ensure!(matches!(elf.kind, Kind::Program | Kind::SharedLibrary), "neither a program nor a shared library");
    if elf.interpreter.iter().chain(&elf.needed).any(|name| name.contains("ld-musl-") || name.starts_with("libc.musl-"))
    {
        bail!("it uses musl, and only glibc's loader is understood");
    }
    let native = sysroot.architectures();
    if !native.is_empty() && !native.contains(&elf.architecture) {
        let built_for = elf.architecture.name().unwrap_or("another processor");
        bail!("it is built for {built_for}, and this system is {}", native[0].name().unwrap_or_default());
    }
    Ok(())
}

fn of_prefix(sysroot: &Sysroot, path: PathBuf) -> Vec<Root> {
    let pythons = ["bin/python", "bin/python3"].map(|python| path.join(python));
    let host = pythons.into_iter().find(|python| check_binary(sysroot, python).is_ok());
    let prefix = Arc::new(Prefix::read(sysroot, path));
    let users = Some(prefix.users(sysroot)).filter(|users| !users.is_empty());
    let paths =
        users.unwrap_or_else(|| prefix.runtimes()).into_iter().filter(|path| check_binary(sysroot, path).is_ok());
    paths.map(|path| Root { path, host: host.clone(), prefix: Some(prefix.clone()) }).collect()
}

/// The first runtime on the search path, or else what the active environment holds.
fn of_shell(sysroot: &Sysroot, environment: &Environment) -> Vec<Root> {
    let directories =
        environment.list(LIBRARY_PATH).map(|entry| sysroot.absolute(entry)).chain(sysroot.system_directories());
    if let Some(path) = first_runtime(sysroot, directories) {
        return vec![Root::alone(path)];
    }
    let active =
        PREFIX_VARIABLES.iter().filter_map(|variable| environment.get(variable)).filter(|path| !path.is_empty());
    active
        .map(|prefix| of_prefix(sysroot, sysroot.absolute(prefix)))
        .find(|roots| !roots.is_empty())
        .unwrap_or_default()
}

fn first_runtime(sysroot: &Sysroot, directories: impl IntoIterator<Item = PathBuf>) -> Option<PathBuf> {
    directories.into_iter().find_map(|directory| {
        let mut names = sysroot.names(&directory);
        names.retain(|name| is_runtime(name) && !name.contains("preview"));
        names.sort_by_key(|name| std::cmp::Reverse(runtime::abi(name)));
        names.into_iter().map(|name| directory.join(name)).find(|path| check_binary(sysroot, path).is_ok())
    })
}

fn no_runtime(machine: &Machine) -> Fault {
    let fault = |message| Fault::new(&RUNTIME_LIBRARY_NOT_FOUND, "", message);
    let Some(copy) = first_runtime(machine.sysroot, machine.places.directories.iter().cloned()) else {
        let advice =
            "install one, for instance with `pip install intel-sycl-rt intel-opencl-rt`, or name a program or a prefix";
        return fault("no SYCL runtime (`libsycl.so` or `libacpp-rt.so`) is on this shell's search path".into())
            .advice(advice.to_owned());
    };
    let fault =
        fault(format!("no SYCL runtime is on this shell's search path, though {} is installed", copy.display()));
    match machine.places.script_for(machine.sysroot, &copy) {
        Some(script) => fault.advice(format!("load the toolkit: `source {}`", shell_word(script))),
        None => fault.changes([Change::new(Action::PutLast, LIBRARY_PATH, directory_of(&copy))]),
    }
}

fn no_user(prefix: &Path) -> Fault {
    let message =
        format!("no library under {} is or needs a SYCL runtime, so nothing there was examined", prefix.display());
    let fault = Fault::new(&RUNTIME_LIBRARY_NOT_FOUND, prefix.display().to_string(), message).severity(Severity::Hint);
    fault.advice("name the program itself, or the environment that holds the SYCL packages".to_owned())
}
