//! Which SYCL runtime a process holds, and which release a file belongs to.

use std::path::Path;
use std::sync::Arc;

use super::file_names::{directory_of, name_of};
use crate::toolchain::elf::Release;
use crate::toolchain::loader::{Library, Process, Sysroot};

pub(super) const UR_LOADER: &str = "libur_loader.so.0";

pub(super) struct Runtime {
    pub library: Arc<Library>,
    /// The N of `libsycl.so.N`. AdaptiveCpp has none.
    pub abi: Option<u32>,
    pub release: Option<Release>,
    pub design: Design,
}

/// How a runtime finds its back ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Design {
    /// 2022: `libpi_*.so`, by bare name.
    PluginsByName,
    /// 2023 and 2024: `libpi_*.so`, beside libsycl.
    PluginsBeside,
    /// 2025: adapters, which `libur_loader` finds.
    SeparateLoader,
    /// 2026: libsycl holds that loader and the OpenCL adapter.
    BuiltInLoader,
    AdaptiveCpp,
}

impl Runtime {
    pub fn of(sysroot: &Sysroot, process: &Process) -> Option<Self> {
        let library = process.libraries().iter().find(|library| is_runtime(library.soname()))?.clone();
        let abi = abi(library.soname());
        let design = match abi {
            None => Design::AdaptiveCpp,
            Some(..=5) => Design::PluginsByName,
            Some(6 | 7) => Design::PluginsBeside,
            Some(_) if library.elf.needed.iter().any(|name| name == UR_LOADER) => Design::SeparateLoader,
            Some(_) => Design::BuiltInLoader,
        };
        Some(Self { release: release_of(sysroot, &library.path), library, abi, design })
    }

    pub fn has_adapters(&self) -> bool {
        matches!(self.design, Design::SeparateLoader | Design::BuiltInLoader)
    }
}

pub(super) fn is_runtime(soname: &str) -> bool {
    abi(soname).is_some() || ["libacpp-rt.so", "libhipSYCL-rt.so"].iter().any(|name| soname.starts_with(name))
}

pub fn abi(soname: &str) -> Option<u32> {
    soname.strip_prefix("libsycl.so.").or_else(|| soname.strip_prefix("libsycl-preview.so."))?.parse().ok()
}

/// The year of the releases that have this soname.
pub fn year_of(soname: &str) -> Option<u16> {
    let years = [(5, 2022), (6, 2023), (7, 2024), (8, 2025), (9, 2026)];
    years.into_iter().find(|(known, _)| Some(*known) == abi(soname)).map(|(_, year)| year)
}

/// The release that a part of DPC++ belongs to, or that a user's binary was built with.
pub fn release_of(sysroot: &Sysroot, path: &Path) -> Option<Release> {
    // The comment in any other component says only what compiled it.
    const COMPONENTS: [&str; 6] = ["libtbb", "libumf", "libhwloc", "libze_", "libigdrcl", "libstdc++"];
    const PARTS: [&str; 4] = ["libsycl", "libur_", "libpi_", "libintelocl"];
    let is_one_of = |starts: &[&str]| starts.iter().any(|start| name_of(path).starts_with(start));
    if is_one_of(&COMPONENTS) {
        return None;
    }
    let commented = sysroot.elf(path).ok().and_then(|elf| elf.release());
    if commented.is_some() || !is_one_of(&PARTS) {
        return commented;
    }
    let real = sysroot.real_path(path)?;
    packaged_release(sysroot, directory_of(&real)).or_else(|| release_in_path(&real))
}

/// The release of the runtime package that fills a prefix's `lib`.
fn packaged_release(sysroot: &Sysroot, lib: &Path) -> Option<Release> {
    let named = |directory: &Path, start: &str| {
        sysroot.names(directory).iter().find_map(|name| Release::parse(name.strip_prefix(start)?))
    };
    let mut pythons = sysroot.names(lib).into_iter().filter(|name| name.starts_with("python"));
    let wheel = pythons.find_map(|python| named(&lib.join(python).join("site-packages"), "intel_sycl_rt-"));
    wheel.or_else(|| named(&lib.with_file_name("conda-meta"), "intel-sycl-rt-"))
}

/// The `V` of `compiler/V`.
pub fn release_in_path(path: &Path) -> Option<Release> {
    path.ancestors()
        .find_map(|version| Release::parse(name_of(version)).filter(|_| directory_of(version).ends_with("compiler")))
}

/// A file's name, with its release where that is known: "`libsycl.so.8` (2025.3.2)".
pub(super) fn titled(sysroot: &Sysroot, name: &str, path: &Path) -> String {
    match release_of(sysroot, path) {
        Some(release) => format!("`{name}` ({release})"),
        None => format!("`{name}`"),
    }
}
