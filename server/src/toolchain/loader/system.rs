//! The system's own list of libraries, and the directories that are built into the loader.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Sysroot;
use crate::toolchain::elf::Architecture;

#[derive(Debug)]
pub(super) enum SystemList {
    /// The files of each soname, for all architectures, best first.
    Cache(FxHashMap<String, Vec<PathBuf>>),
    /// What `ldconfig` would make the cache from.
    Configured(Vec<PathBuf>),
}

impl SystemList {
    pub(super) fn read(sysroot: &Sysroot) -> Self {
        match sysroot.bytes("/etc/ld.so.cache").and_then(|bytes| parse_cache(&bytes)) {
            Some(cache) => Self::Cache(cache),
            None => Self::Configured(sysroot.configured_directories().into()),
        }
    }
}

/// The format is that of glibc's `sysdeps/generic/dl-cache.h`.
fn parse_cache(bytes: &[u8]) -> Option<FxHashMap<String, Vec<PathBuf>>> {
    const MAGIC: &[u8] = b"glibc-ld.so.cache1.1";
    const HEADER_BYTES: usize = 48;
    const ENTRY_BYTES: usize = 24;
    const MAX_PATH_BYTES: usize = 4096;
    // Before glibc 2.32, a table in an older format comes first.
    let cache = &bytes[memchr::memmem::find(bytes, MAGIC)?..];
    let number = |bytes: &[u8], at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let string = |at: usize| {
        let rest = cache.get(at..cache.len().min(at.saturating_add(MAX_PATH_BYTES)))?;
        str::from_utf8(&rest[..memchr::memchr(0, rest)?]).ok()
    };
    let mut files: FxHashMap<String, Vec<PathBuf>> = FxHashMap::default();
    let mut budget = bytes.len() * 4;
    for entry in cache.get(HEADER_BYTES..)?.chunks_exact(ENTRY_BYTES).take(number(cache, MAGIC.len())?) {
        if let (Some(name), Some(path)) = (string(number(entry, 4)?), string(number(entry, 8)?)) {
            budget = budget.checked_sub(name.len() + path.len())?;
            files.entry(name.into()).or_default().push(path.into());
        }
    }
    Some(files)
}

/// The directories that `/etc/ld.so.conf` and the files that it includes name.
pub(super) fn configured_directories(sysroot: &Sysroot) -> Vec<PathBuf> {
    let mut directories = Vec::new();
    read_configuration(sysroot, Path::new("/etc/ld.so.conf"), 0, &mut FxHashSet::default(), &mut directories);
    directories
}

fn read_configuration(
    sysroot: &Sysroot,
    file: &Path,
    depth: usize,
    seen: &mut FxHashSet<PathBuf>,
    directories: &mut Vec<PathBuf>,
) {
    if depth > 16 || !sysroot.real_path(file).is_some_and(|real| seen.insert(real)) {
        return;
    }
    for line in sysroot.text(file).unwrap_or_default().lines() {
        let line = line.split('#').next().unwrap_or_default().trim();
        match line.split_once([' ', '\t']) {
            Some(("include", patterns)) => {
                for included in patterns.split_whitespace().flat_map(|pattern| glob(sysroot, file, pattern)) {
                    read_configuration(sysroot, &included, depth + 1, seen, directories);
                }
            }
            _ if line.starts_with('/') => directories.push(sysroot.absolute(line)),
            _ => {}
        }
    }
}

fn glob(sysroot: &Sysroot, beside: &Path, pattern: &str) -> Vec<PathBuf> {
    let pattern = beside.with_file_name(pattern);
    let name = pattern.file_name().and_then(|name| globset::Glob::new(name.to_str()?).ok());
    let (Some(directory), Some(name)) = (pattern.parent(), name) else { return Vec::new() };
    let matcher = name.compile_matcher();
    sysroot
        .names(directory)
        .into_iter()
        .filter(|name| matcher.is_match(name))
        .map(|name| directory.join(name))
        .collect()
}

/// What `$LIB` stands for: the directory below `/usr` that holds the C library.
pub(super) fn library_directory(sysroot: &Sysroot, architecture: Architecture) -> Option<String> {
    let holds_libc = |lib: &String| {
        let roots = ["/usr", "/"].into_iter().map(|root| Path::new(root).join(lib).join("libc.so.6"));
        roots.filter_map(|path| sysroot.elf(path).ok()).any(|libc| libc.architecture == architecture)
    };
    library_directories(architecture).find(holds_libc)
}

/// Distributions build different ones into the loader, and no library of the wrong kind lies in the others.
pub(super) fn default_directories(architecture: Architecture) -> Vec<PathBuf> {
    library_directories(architecture).flat_map(|lib| ["/", "/usr"].map(|root| Path::new(root).join(&lib))).collect()
}

fn library_directories(architecture: Architecture) -> impl Iterator<Item = String> {
    let multiarch = architecture.name().map(|name| match name {
        "arm" => "lib/arm-linux-gnueabihf".into(),
        _ => format!("lib/{name}-linux-gnu"),
    });
    multiarch.into_iter().chain([if architecture.is_64_bit { "lib64" } else { "lib32" }.into(), "lib".into()])
}

/// The loader of a process whose root is a library, and so names none.
pub(super) fn usual_interpreter(architecture: Architecture) -> Option<&'static str> {
    match architecture.name()? {
        "x86_64" => Some("/lib64/ld-linux-x86-64.so.2"),
        "i386" => Some("/lib/ld-linux.so.2"),
        "aarch64" => Some("/lib/ld-linux-aarch64.so.1"),
        _ => None,
    }
}

/// The subdirectories of `glibc-hwcaps` that this processor can use, best first.
pub(super) fn capability_levels(architecture: Architecture) -> &'static [&'static str] {
    const LEVELS: [&str; 3] = ["x86-64-v4", "x86-64-v3", "x86-64-v2"];
    #[cfg(target_arch = "x86_64")]
    let supported = [
        is_x86_feature_detected!("avx512vl") && is_x86_feature_detected!("avx512bw"),
        is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("fma"),
        is_x86_feature_detected!("sse4.2") && is_x86_feature_detected!("popcnt"),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let supported = [false; 3];
    let best = supported.iter().position(|&level| level && architecture.name() == Some("x86_64"));
    &LEVELS[best.unwrap_or(LEVELS.len())..]
}
