//! Which project a path belongs to, and which files lie under it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::{SETTINGS_FILE, baseline};
use crate::analysis::{is_source_file, source_files};

/// The part of one project that a user asked about.
#[derive(Debug, Default)]
pub struct Project {
    pub root: PathBuf,
    /// Sorted. Exclusions are not applied yet.
    pub files: Vec<PathBuf>,
}

/// The nearest folder, at or above a path, with settings, a baseline or a repository.
pub fn find_root(path: &Path) -> Option<PathBuf> {
    let markers = [SETTINGS_FILE, ".git", ".hg", baseline::FILE];
    path.ancestors().find(|folder| markers.iter().any(|name| folder.join(name).exists())).map(Path::to_path_buf)
}

/// Shares the sources under `paths` among their projects. The first is that of the first path.
/// With `nested_settings`, a folder with its own settings file is a project of its own.
pub fn projects(paths: &[PathBuf], working_folder: &Path, nested_settings: bool) -> Vec<Project> {
    let roots = roots(paths, working_folder);
    let mut files: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
    let mut has_settings: FxHashMap<PathBuf, bool> = FxHashMap::default();
    for (path, root) in paths.iter().zip(&roots) {
        let own = files.entry(root.clone()).or_default();
        if !path.is_dir() {
            own.extend(is_source_file(path).then(|| path.clone()));
            continue;
        }
        for file in source_files(path) {
            let mut between = file.ancestors().skip(1).take_while(|folder| nested_settings && folder != path);
            let nested = between.find(|&folder| {
                *has_settings.entry(folder.into()).or_insert_with(|| folder.join(SETTINGS_FILE).is_file())
            });
            files.entry(nested.unwrap_or(root).into()).or_default().push(file);
        }
    }
    let mut projects: Vec<Project> = files.into_iter().map(|(root, files)| Project { root, files }).collect();
    for project in &mut projects {
        project.files.sort();
        project.files.dedup();
    }
    projects.sort_by_key(|project| Some(&project.root) != roots.first());
    projects
}

/// Paths with no marked root form one project if they lie in the working folder, as in `check src include`.
fn roots(paths: &[PathBuf], working_folder: &Path) -> Vec<PathBuf> {
    let folders: Vec<&Path> =
        paths.iter().map(|path| if path.is_dir() { path } else { path.parent().unwrap_or(path) }).collect();
    let marked: Vec<Option<PathBuf>> = folders.iter().map(|folder| find_root(folder)).collect();
    let unmarked = folders.iter().zip(&marked).filter(|(_, root)| root.is_none()).map(|(&folder, _)| folder);
    let common = unmarked
        .filter(|folder| folder.starts_with(working_folder))
        .reduce(|common, folder| common.ancestors().find(|above| folder.starts_with(above)).unwrap_or(working_folder));
    let fallback = |folder: &Path| common.filter(|common| folder.starts_with(common)).unwrap_or(folder).to_path_buf();
    folders.iter().zip(marked).map(|(folder, root)| root.unwrap_or_else(|| fallback(folder))).collect()
}
