//! A repository may hold many small projects. This finds the one that a log comes from.

use std::path::{Path, PathBuf};

use super::Evidence;
use crate::toolchain::find_build_dir;
use crate::toolchain::generated::Cache;

const SCRIPTS: [&str; 4] = ["CMakeLists.txt", "Makefile", "makefile", "GNUmakefile"];
const MAX_CANDIDATES: usize = 30;
const MAX_NAMES: usize = 200;

pub struct Scope {
    pub root: PathBuf,
    pub build_dir: Option<PathBuf>,
}

impl Evidence<'_> {
    /// The project below the root that was built, if the root's own script does not make the log's targets.
    pub fn narrower_scope(&self) -> Option<Scope> {
        if self.known_targets() > 0 {
            return None;
        }
        let hinted = self.hinted_folders();
        let score = |folder: &PathBuf| Evidence::new(self.log, folder, None, self.analyzer).known_targets();
        let nearest = || hinted.last().filter(|_| !has_script(self.root)).cloned();
        let root = hinted.iter().find(|folder| score(folder) > 0).cloned().or_else(nearest).or_else(|| {
            let mut scored: Vec<_> = self.naming_folders().into_iter().map(|folder| (score(&folder), folder)).collect();
            let best = scored.iter().map(|(score, _)| *score).max().filter(|&best| best > 0)?;
            scored.retain(|(score, _)| *score == best);
            // Sibling projects often share the name of a target, and then nothing is known.
            let outermost = scored.iter().map(|(_, folder)| folder).min()?;
            scored.iter().all(|(_, folder)| folder.starts_with(outermost)).then(|| outermost.clone())
        })?;
        let is_its_own = |folder: &&Path| {
            folder.starts_with(&root) || Cache::read(folder).get("CMAKE_HOME_DIRECTORY") == root.to_str()
        };
        let build_dir = self.build_dir.filter(is_its_own).map(Into::into).or_else(|| find_build_dir(&root));
        Some(Scope { root, build_dir })
    }

    fn target_names(&self) -> impl Iterator<Item = &String> {
        self.log.failed_targets().iter().chain(self.log.built_targets()).take(MAX_NAMES)
    }

    fn known_targets(&self) -> usize {
        self.target_names().filter(|name| self.script().target(name).is_some()).count()
    }

    /// The folders with a script on the way to the first place that the build is known to be about, the outermost first.
    fn hinted_folders(&self) -> Vec<PathBuf> {
        let directories = self.log.jobs.iter().filter_map(|job| self.local(job.directory.as_deref()?, None)).take(4);
        let home = self.cache().get("CMAKE_HOME_DIRECTORY").and_then(|home| self.local(home, None));
        let errors = self.log.diagnostics.iter().filter(|seen| seen.what.is_error).take(4);
        let sources = errors.filter_map(|seen| self.source(&seen.what.place.file, self.job(seen)));
        let on_the_way = |hint: PathBuf| {
            let below_root =
                hint.ancestors().take_while(|folder| folder.starts_with(self.root) && *folder != self.root);
            let mut folders: Vec<PathBuf> = below_root.filter(|folder| has_script(folder)).map(Into::into).collect();
            folders.reverse();
            folders
        };
        let hints = directories.chain(self.log.near.iter().cloned()).chain(home).chain(sources);
        hints.map(on_the_way).find(|folders| !folders.is_empty()).unwrap_or_default()
    }

    /// The folders whose script holds the name of a target of the log.
    fn naming_folders(&self) -> Vec<PathBuf> {
        let names: Vec<&String> = self.target_names().take(8).collect();
        let files = if names.is_empty() { &[] } else { self.project_files() };
        let scripts = files.iter().filter(|file| SCRIPTS.iter().any(|name| file.ends_with(name)));
        let names_one = |path: &&PathBuf| {
            self.analyzer.source(path).is_ok_and(|file| names.iter().any(|name| file.text.contains(*name)))
        };
        let folders = scripts
            .filter(names_one)
            .filter_map(|script| script.parent())
            .filter(|folder| has_script(folder) && *folder != self.root);
        let folders: Vec<PathBuf> = folders.take(MAX_CANDIDATES + 1).map(Into::into).collect();
        if folders.len() > MAX_CANDIDATES { Vec::new() } else { folders }
    }
}

/// The makefile that CMake writes into a build folder is no one's script.
fn has_script(folder: &Path) -> bool {
    folder.join(SCRIPTS[0]).is_file()
        || !folder.join("CMakeFiles").exists() && SCRIPTS.iter().any(|name| folder.join(name).is_file())
}
