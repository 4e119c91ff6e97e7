//! The `.clangd` that lets a stock clangd read a project's SYCL headers.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::file_names::directory_of;
use super::places::{PREFIX_VARIABLES, Places};
use crate::analysis::is_source_file;
use crate::source::read_bytes;
use crate::toolchain::loader::{Environment, Sysroot};
use crate::toolchain::{compile_commands, find_build_dir};

pub const FILE_NAME: &str = ".clangd";

/// `doctor` may be run anywhere, so only this much of a folder is looked at.
const MAX_DEPTH: usize = 4;
const MAX_ENTRIES: usize = 2000;
const MAX_SOURCES: usize = 200;
const OPENING_BYTES: u64 = 8 << 10;

const HEADERS: [&str; 2] = ["sycl/sycl.hpp", "CL/sycl.hpp"];

/// Whether the folder holds SYCL sources, for which clangd would show false errors.
pub fn needs_settings(project: &Path, environment: &Environment) -> bool {
    let mut programs =
        environment.list("PATH").filter_map(|directory| dunce::canonicalize(Path::new(directory).join("clangd")).ok());
    let is_intels = programs
        .next()
        .is_some_and(|clangd| ["bin/compiler", "bin-llvm"].iter().any(|own| directory_of(&clangd).ends_with(own)));
    let user = environment
        .get("XDG_CONFIG_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(Path::new(environment.get("HOME")?).join(".config")));
    let own = project.ancestors().flat_map(|folder| [FILE_NAME, "compile_flags.txt"].map(|name| folder.join(name)));
    let mut settings =
        own.chain(user.map(|folder| folder.join("clangd/config.yaml"))).filter_map(|file| read_bytes(&file).ok());
    let mentions_sycl = |bytes: Vec<u8>| {
        let text = String::from_utf8_lossy(&bytes).to_lowercase();
        text.contains("sycl") || text.contains("adaptivecpp")
    };
    !is_intels && !settings.any(mentions_sycl) && has_sycl_sources(project)
}

fn has_sycl_sources(project: &Path) -> bool {
    let mut walk = ignore::WalkBuilder::new(project);
    walk.standard_filters(false).hidden(true).max_depth(Some(MAX_DEPTH));
    // An installation holds SYCL's own headers, and is no project.
    walk.filter_entry(|entry| {
        !["conda-meta", "pyvenv.cfg", "setvars.sh"]
            .iter()
            .any(|mark| is_folder(entry) && entry.path().join(mark).exists())
    });
    let files =
        walk.build().take(MAX_ENTRIES).flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    files.filter(|file| is_source_file(file.path())).take(MAX_SOURCES).any(|file| {
        let mut opening = Vec::new();
        let is_read =
            File::open(file.path()).and_then(|file| file.take(OPENING_BYTES).read_to_end(&mut opening)).is_ok();
        is_read && HEADERS.iter().any(|header| memchr::memmem::find(&opening, header.as_bytes()).is_some())
    })
}

fn is_folder(entry: &ignore::DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir())
}

/// The text of the file, for the headers of the project's compiler, else of these runtimes, else of any installation.
pub fn settings(project: &Path, sysroot: &Sysroot, environment: &Environment, runtimes: &[&Path]) -> Option<String> {
    let entries = find_build_dir(project).and_then(|build| compile_commands::entries(&build).ok()).unwrap_or_default();
    let compilers = entries.iter().filter(|entry| {
        entry.flags.arguments.iter().any(|flag| flag.starts_with("-fsycl") || flag.starts_with("--acpp"))
    });
    let compiler =
        compilers.filter_map(|entry| entry.flags.arguments.first()).map(Path::new).find(|path| path.is_absolute());
    let on_path =
        environment.list("PATH").flat_map(|directory| ["icpx", "acpp"].map(|name| Path::new(directory).join(name)));
    let files = compiler.into_iter().chain(runtimes.iter().copied()).map(PathBuf::from).chain(on_path);
    let active = PREFIX_VARIABLES.iter().filter_map(|variable| environment.get(variable)).map(PathBuf::from);
    let installed =
        Places::find(sysroot, environment, &[]).directories.into_iter().map(|lib| directory_of(&lib).to_owned());
    let prefixes = files
        .filter_map(|file| Some(sysroot.real_path(file)?.parent()?.parent()?.to_owned()))
        .chain(active)
        .chain(installed);
    let includes = prefixes.map(|prefix| include_flags(sysroot, &prefix)).find(|includes| !includes.is_empty())?;

    let mut text = String::from("CompileFlags:\n  Remove: [\"-fsycl*\", \"--acpp*\"]\n  Add:\n");
    for include in includes {
        // A JSON string is a YAML string.
        text += &format!("    - {}\n", serde_json::Value::from(include));
    }
    text += "    - -DSYCL_DISABLE_FSYCL_SYCLHPP_WARNING\n    - -DSYCL_LANGUAGE_VERSION=202012L\n";
    Some(text + "Diagnostics:\n  Suppress: [\"-Wdeprecated-declarations\"]\n")
}

/// Before 2025, DPC++ keeps `CL/` below `include/sycl`. conda's 2022 keeps it among the compiler's own headers,
/// which must not hide those of clangd.
fn include_flags(sysroot: &Sysroot, prefix: &Path) -> Vec<String> {
    let usual = ["include", "include/sycl", "include/AdaptiveCpp"].map(|below| ("-isystem", prefix.join(below)));
    let clang = prefix.join("lib/clang");
    let built_in = sysroot.names(&clang).into_iter().map(|version| ("-idirafter", clang.join(version).join("include")));
    let holds_sycl = |directory: &Path| HEADERS.iter().any(|header| sysroot.exists(directory.join(header)));
    let mut found: Vec<_> =
        usual.iter().cloned().chain(built_in).filter(|(_, directory)| holds_sycl(directory)).collect();
    // The extensions are in `include/sycl/ext`, wherever the main header is.
    if !found.is_empty() && !found.contains(&usual[0]) && sysroot.exists(usual[1].1.join("ext")) {
        found.insert(0, usual[0].clone());
    }
    found.into_iter().map(|(flag, directory)| format!("{flag}{}", directory.display())).collect()
}
