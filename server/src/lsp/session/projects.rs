//! The workspace folders, and the projects that they and the open files belong to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Session;
use crate::workspace::{Flags, SETTINGS_FILE, Workspace, custom_rules, find_root};

#[derive(Default)]
pub struct Projects {
    pub folders: Vec<PathBuf>,
    /// The files under the folders that are reported on.
    pub indexed: BTreeSet<PathBuf>,
    /// Other files whose kernels reach into those or into open files.
    pub contributors: BTreeSet<PathBuf>,
    by_root: BTreeMap<PathBuf, Arc<Workspace>>,
    /// The files, there or not, that each project was configured from, by root.
    pub configuration: BTreeMap<PathBuf, Vec<PathBuf>>,
    /// Why a project runs without some of its configuration, by root.
    pub errors: BTreeMap<PathBuf, String>,
}

impl Projects {
    /// The innermost project around a path.
    pub fn of(&self, path: &Path) -> Option<&Arc<Workspace>> {
        path.ancestors().find_map(|folder| self.by_root.get(folder))
    }

    pub fn all(&self) -> impl Iterator<Item = &Arc<Workspace>> {
        self.by_root.values()
    }

    /// Whether a change to this file calls for loading the project again.
    pub fn configures(&self, workspace: &Workspace, path: &Path) -> bool {
        self.configuration.get(workspace.root()).is_some_and(|files| files.iter().any(|file| file == path))
            || path.starts_with(workspace.root()) && workspace.is_configuration(path)
    }

    pub fn is_in_folder(&self, path: &Path) -> bool {
        self.folders.iter().any(|folder| path.starts_with(folder))
    }

    /// The root that `check` would use for the files in `inner`, given the workspace folder or else such a file.
    pub fn root_for(&self, inner: &Path) -> PathBuf {
        let is_top = |above: &Path| self.folders.iter().any(|it| it == above) || above.join(SETTINGS_FILE).is_file();
        let top = inner.ancestors().find(|above| self.is_in_folder(inner) && is_top(above)).unwrap_or(inner);
        find_root(top).unwrap_or_else(|| top.into())
    }
}

impl Session {
    pub fn set_folders(&mut self, folders: Vec<PathBuf>) {
        self.projects.folders.clear();
        for folder in folders {
            if !self.projects.folders.contains(&folder) {
                self.projects.folders.push(folder);
            }
        }
        self.files_changed(Vec::new(), true);
    }

    pub fn rule_page(&self, rule: &str) -> Option<String> {
        Some(self.projects.all().find_map(|workspace| workspace.describe(rule))?.page().into_owned())
    }

    pub(super) fn ensure_project(&mut self, root: &Path) {
        if !self.projects.by_root.contains_key(root) {
            self.load_project(root);
        }
    }

    /// The old findings stay until new ones replace them.
    pub(super) fn load_project(&mut self, root: &Path) {
        self.projects.errors.remove(root);
        let flags = Flags { insight: true, ..Flags::default() };
        let loaded = Workspace::load(root, &flags).or_else(|error| {
            self.projects.errors.insert(root.into(), format!("{error:#}"));
            // A file that is half written must not cost the configuration that worked.
            if self.projects.by_root.contains_key(root) { Err(error) } else { load_with_less(root, flags) }
        });
        self.publisher.is_status_stale = true;
        let Ok(workspace) = loaded else { return };
        for (path, file) in &self.open {
            if let Some(given) = &file.given {
                workspace.analyzer().set_text(path, Some(given.text.clone()));
            }
        }
        self.projects.configuration.insert(root.into(), configuration_files(&workspace));
        self.projects.by_root.insert(root.into(), Arc::new(workspace));
        self.builds.stale_roots.insert(root.into());
        self.reanalyse_under(root);
    }

    /// Drops the projects that hold no folder, indexed file or open file.
    pub(super) fn drop_unused_projects(&mut self, indexed_roots: &BTreeSet<PathBuf>) {
        let of_open = self.open.keys().filter_map(|path| Some(self.projects.root_for(path.parent()?)));
        let used: BTreeSet<PathBuf> = of_open.chain(indexed_roots.iter().cloned()).collect();
        let unused: Vec<_> = self.projects.by_root.extract_if(.., |root, _| !used.contains(root)).collect();
        used.iter().for_each(|root| self.ensure_project(root));
        for (root, _) in unused {
            self.projects.errors.remove(&root);
            self.projects.configuration.remove(&root);
            self.projects.contributors.retain(|path| !path.starts_with(&root));
            self.forget_builds(&root);
            self.reanalyse_under(&root);
        }
    }
}

fn configuration_files(workspace: &Workspace) -> Vec<PathBuf> {
    let root = workspace.root();
    let mut files = vec![root.join(SETTINGS_FILE), workspace.baseline_path().into()];
    files.extend(workspace.settings_path().map(Path::to_owned));
    for folder in [root].into_iter().chain(workspace.build_dir()) {
        files.extend(["compile_commands.json", "CMakeCache.txt"].map(|name| folder.join(name)));
    }
    if workspace.settings_path().is_some() {
        let rules = custom_rules(root).into_iter().flatten();
        files.extend(rules.map(|rule| rule.source.path.clone()).filter(|path| path.is_absolute()));
    }
    files
}

/// Leaves out what may be unreadable: first the compile commands and the baseline, then the settings too.
fn load_with_less(root: &Path, flags: Flags) -> anyhow::Result<Workspace> {
    let no_build = crate::toolchain::last_output_path(root);
    let flags = Flags { no_baseline: true, build_dir: Some(no_build), ..flags };
    Workspace::load(root, &flags).or_else(|_| Workspace::load(root, &Flags { isolated: true, ..flags }))
}
