//! Where a project's build and its last output are kept.

use std::fs;
use std::path::{Path, PathBuf};

/// The build folder of a project: the root, or the most recently configured folder up to three levels below it.
pub fn find_build_dir(root: &Path) -> Option<PathBuf> {
    let mut found = Vec::new();
    collect_build_dirs(root, 0, &mut found);
    found.into_iter().max().map(|(_, _, folder)| folder)
}

fn collect_build_dirs(folder: &Path, depth: usize, found: &mut Vec<(bool, std::time::SystemTime, PathBuf)>) {
    let modified = |name| fs::metadata(folder.join(name)).and_then(|file| file.modified()).ok();
    let (commands, cache) = (modified("compile_commands.json"), modified("CMakeCache.txt"));
    // A database at the root is the user's own choice, usually a link into the folder that they work with.
    if let (0, Some(time)) = (depth, commands) {
        let target = dunce::canonicalize(folder.join("compile_commands.json")).ok();
        let linked = target.as_deref().and_then(Path::parent).filter(|real| real.join("CMakeCache.txt").exists());
        let is_link = folder.join("compile_commands.json").is_symlink();
        return found.push((true, time, linked.filter(|_| is_link).unwrap_or(folder).into()));
    }
    if let Some(time) = commands.max(cache) {
        return found.push((commands.is_some(), time, folder.into()));
    }
    // Presets and Visual Studio nest their folders, as in `out/build/debug`. Sources are not searched.
    let is_build_like = folder.file_name().and_then(|name| name.to_str()).is_some_and(|name| {
        let name = name.to_ascii_lowercase();
        name.contains("build") || name == "out"
    });
    if depth == 0 || (depth < 3 && is_build_like) {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        for entry in entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_file())) {
            // A folder with its own build script is another project, perhaps built in place.
            if !entry.path().join("CMakeLists.txt").exists() && !entry.path().join("Makefile").exists()
                || is_configured_elsewhere(&entry.path())
            {
                collect_build_dirs(&entry.path(), depth + 1, found);
            }
        }
    }
}

fn is_configured_elsewhere(folder: &Path) -> bool {
    folder.join("CMakeCache.txt").exists() && !folder.join("CMakeLists.txt").exists()
}

/// Where `sycl-analyzer run` keeps the last output. It is replaced in one step, when the command has ended.
pub fn last_output_path(root: &Path) -> PathBuf {
    root.join(".sycl-analyzer").join("last-run.log")
}

/// The project that a command in this folder works on: the known root, or the sources that a build folder was
/// configured from, or else the folder itself.
pub fn project_of(folder: &Path, root: Option<PathBuf>) -> PathBuf {
    let sources = || Some(PathBuf::from(super::generated::Cache::read(folder).get("CMAKE_HOME_DIRECTORY")?));
    root.or_else(|| sources().filter(|sources| sources.join("CMakeLists.txt").is_file()))
        .unwrap_or_else(|| folder.into())
}
