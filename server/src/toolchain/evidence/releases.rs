//! Which releases of oneAPI's compiler a build or a run draws on.

use std::path::Path;

use super::Evidence;
use crate::toolchain::command::Command;
use crate::toolchain::doctor::runtime;
use crate::toolchain::elf::Release;
use crate::toolchain::log::Job;

const SEARCH_PATHS: [&str; 8] = [
    "PATH",
    "CPATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "LD_LIBRARY_PATH",
    "LD_PRELOAD",
    "OCL_ICD_VENDORS",
    "OCL_ICD_FILENAMES",
];

#[derive(Clone, Debug)]
pub struct Installation {
    pub release: Release,
    pub path: String,
    /// What names it: a variable, a flag or the compiler.
    pub origin: &'static str,
}

impl Evidence<'_> {
    /// The release that a folder or file of an installation belongs to: from its runtime if that is here, else from its name.
    pub fn release_at(&self, path: &str) -> Option<Release> {
        let local = self.local(path, None);
        let folders = local
            .iter()
            .flat_map(|path| path.ancestors().take(3))
            .flat_map(|folder| [folder.into(), folder.join("lib")]);
        let mut runtimes = folders.filter(|_| local.as_ref().is_some_and(|path| !path.starts_with(self.root)));
        let read = runtimes.find_map(|folder| runtime::release_of(&self.sysroot, &folder.join("libsycl.so")));
        read.or_else(|| release_in_name(path))
    }

    /// The compiler first, if it is known, then what its command and its environment name.
    pub fn installations(&self, command: Option<&Command>, job: &Job) -> Vec<Installation> {
        let flags = ["-L", "-I", "-isystem"].into_iter().flat_map(|flag| {
            command.into_iter().flat_map(move |command| command.values(flag).map(move |path| (flag, path)))
        });
        let libraries =
            command.into_iter().flat_map(|command| &command.words).filter(|word| word.contains("libsycl.so"));
        let variables = SEARCH_PATHS.into_iter().flat_map(|name| job.list(name).map(move |path| (name, path)));
        let named = flags.chain(libraries.map(|path| ("the link line", path.as_str()))).chain(variables).take(500);
        let others = named.filter_map(|(origin, path)| {
            Some(Installation { release: self.release_at(path)?, path: path.into(), origin })
        });
        self.compiler_installation(command, job).into_iter().chain(others).collect()
    }

    pub fn compiler_installation(&self, command: Option<&Command>, job: &Job) -> Option<Installation> {
        let origin = "the compiler";
        let of = |path: &str| Some(Installation { release: self.release_at(path)?, path: path.into(), origin });
        let identified = || {
            let release = Release::parse(self.log.compiler_id.as_deref()?.strip_prefix("IntelLLVM ")?)?;
            Some(Installation { release, path: self.compiler().unwrap_or("icpx").into(), origin })
        };
        let driver = command.map(Command::driver).filter(|driver| crate::toolchain::paths::is_absolute(driver));
        driver
            .and_then(of)
            .or_else(identified)
            .or_else(|| self.compiler().and_then(of))
            .or_else(|| job.list("PATH").find_map(of))
    }
}

/// From `compiler/2025.3/lib`, `oneapi/2024.2/lib` or `dpcpp-2024.2.1/lib`. TBB and the like have numbers of their own.
fn release_in_name(path: &str) -> Option<Release> {
    let path = path.replace('\\', "/");
    runtime::release_in_path(Path::new(&path)).or_else(|| {
        let lower = path.to_ascii_lowercase();
        let after = ["oneapi/", "oneapi-", "dpcpp-", "dpcpp_"].iter().find_map(|mark| lower.rsplit_once(mark));
        Release::parse(after?.1)
    })
}
