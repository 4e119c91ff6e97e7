//! The compile commands of a project, under the name by which the project was reached.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rustc_hash::FxHashMap;

use crate::analysis::CompileFlags;
use crate::toolchain::compile_commands;

type Commands = FxHashMap<PathBuf, CompileFlags>;

/// A build may know the project through a symbolic link, as home folders on clusters often are. Its paths are then
/// respelt: a file with two names would find no command, and a header's findings would lie outside the project.
pub fn load(build_dir: &Path, root: &Path) -> Result<Commands> {
    let commands = compile_commands::load(build_dir)?;
    let Some(alias) = alias_of(root, &commands) else { return Ok(commands) };
    let path = |path: PathBuf| path.strip_prefix(&alias).map(|rest| root.iter().chain(rest).collect()).unwrap_or(path);
    let (from, to) = (alias.to_string_lossy(), root.to_string_lossy());
    let argument = |argument: String| match argument.split_once(&*from) {
        Some((flag, rest)) if !flag.contains('/') && (rest.is_empty() || rest.starts_with(['/', '\\'])) => {
            format!("{flag}{to}{rest}")
        }
        _ => argument,
    };
    let respelt = commands.into_iter().map(|(file, flags)| {
        let arguments = flags.arguments.into_iter().map(argument).collect();
        (path(file), CompileFlags { directory: path(flags.directory), arguments })
    });
    Ok(respelt.collect())
}

/// The build's name for the root, if it has another.
fn alias_of(root: &Path, commands: &Commands) -> Option<PathBuf> {
    if commands.keys().any(|file| file.starts_with(root)) {
        return None;
    }
    let real_root = dunce::canonicalize(root).ok()?;
    let folders: std::collections::BTreeSet<&Path> =
        commands.keys().flat_map(|file| file.ancestors().skip(1)).collect();
    folders
        .into_iter()
        .find(|folder| dunce::canonicalize(folder).is_ok_and(|real| real == real_root))
        .map(Path::to_path_buf)
}
