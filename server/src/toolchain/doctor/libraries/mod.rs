//! Names the cause when a library is missing, unfit or one too many.

mod missing;
mod unfit;

use std::path::Path;

pub(super) use missing::{missing, package_advice};
pub(super) use unfit::{Lack, Unfit, unfit};

use super::Launch;
use super::cure::{Action, Change, LIBRARY_PATH, PRELOAD};
use super::fault::Fault;
use super::file_names::name_of;
use super::runtime::{abi, titled};
use crate::toolchain::catalogue::SHADOWED_RUNTIME;
use crate::toolchain::loader::{Library, Process, Reason};

/// Two runtimes define the same symbols, so each ends up calling into the other.
pub(super) fn two_runtimes(launch: Launch, process: &Process) -> Option<Fault> {
    let runtimes = || process.libraries().iter().filter(|library| abi(library.soname()).is_some());
    let older = runtimes().min_by_key(|library| abi(library.soname()))?;
    let newer = runtimes().max_by_key(|library| abi(library.soname()))?;
    if abi(older.soname()) == abi(newer.soname()) {
        return None;
    }
    let user = |runtime: &Library| match &runtime.requester {
        _ if runtime.reason == Reason::Preload => PRELOAD.into(),
        requester => requester.as_deref().unwrap_or(runtime).path.display().to_string(),
    };
    let brought = |runtime: &Library| format!("{} brings in {}", user(runtime), title(launch, runtime));
    let message = format!("two SYCL runtimes in one process crash it: {}, and {}", brought(older), brought(newer));
    let fault = Fault::new(&SHADOWED_RUNTIME, format!("{} {}", older.soname(), newer.soname()), message)
        .notes([older, newer].map(|runtime| format!("`{}` is {}", runtime.soname(), runtime.path.display())));
    Some(match [older, newer].into_iter().find(|runtime| runtime.reason == Reason::Preload) {
        Some(preloaded) => fault.changes([Change::new(Action::Remove, PRELOAD, &preloaded.path)]),
        None => fault.advice(format!("rebuild {} with the compiler of {}", user(older), title(launch, newer))),
    })
}

/// A copy that wins over a better one. All that one variable or run path does this to is one cause.
pub(super) fn shadowed(picked: &Path, reason: &Reason, better: &Path, message: String) -> Fault {
    let advice = match reason {
        Reason::Rpath(owner) | Reason::Runpath(owner) => Some(format!("correct the run path of {}", owner.display())),
        Reason::SystemPreload => Some(format!("take {} out of /etc/ld.so.preload", picked.display())),
        _ => None,
    };
    let subject =
        if matches!(reason, Reason::Rpath(_) | Reason::Runpath(_)) { "run path".into() } else { chosen_by(reason) };
    Fault::new(&SHADOWED_RUNTIME, subject, message).changes(Change::displacing(picked, reason, better)).advice(advice)
}

/// What made a copy win.
pub(super) fn chosen_by(reason: &Reason) -> String {
    match reason {
        Reason::Named | Reason::Interpreter => "its path".into(),
        Reason::Preload => PRELOAD.into(),
        Reason::SystemPreload => "/etc/ld.so.preload".into(),
        Reason::Rpath(owner) => format!("the RPATH of {}", name_of(owner)),
        Reason::LibraryPath => LIBRARY_PATH.into(),
        Reason::Runpath(owner) => format!("the RUNPATH of {}", name_of(owner)),
        Reason::Cache | Reason::SystemDirectory => "the system's list".into(),
    }
}

/// A file, with its release and what made it win.
pub(super) fn picked(launch: Launch, path: &Path, reason: &Reason) -> String {
    let release = super::runtime::release_of(launch.sysroot, path).map(|release| format!("{release}, "));
    format!("{} ({}found by {})", path.display(), release.unwrap_or_default(), chosen_by(reason))
}

pub(super) fn title(launch: Launch, library: &Library) -> String {
    titled(launch.sysroot, library.soname(), &library.path)
}
