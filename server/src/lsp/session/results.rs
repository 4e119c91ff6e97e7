//! The last report of each analysed file (its origin), kept by the files that the report speaks of.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::analysis::Report;
use crate::finding::Finding;
use crate::source::Location;
use crate::sycl::insight::Insight;

type FileId = u32;

/// What one origin says about one file.
#[derive(Default)]
pub struct Facts {
    pub findings: Vec<Finding>,
    pub insight: Insight,
}

#[derive(Default)]
pub struct Results {
    files: Vec<File>,
    ids: FxHashMap<PathBuf, FileId>,
    /// Counts the changes to files.
    revision: u64,
}

#[derive(Default)]
struct File {
    path: PathBuf,
    changed_at: u64,
    /// By origin.
    facts: BTreeMap<FileId, Facts>,
    analysis: Option<Analysis>,
}

struct Analysis {
    /// Sorted.
    dependencies: Box<[FileId]>,
    targets: Vec<FileId>,
    is_sycl: bool,
}

impl Results {
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Returns the origins that read this file, itself too.
    pub fn mark_changed(&mut self, path: &Path) -> Vec<PathBuf> {
        let id = self.id(path);
        self.revision += 1;
        self.files[id as usize].changed_at = self.revision;
        let readers = self.analyses().filter(|(_, analysis)| analysis.dependencies.binary_search(&id).is_ok());
        readers.map(|(origin, _)| origin.to_owned()).collect()
    }

    pub fn has_changed_since(&self, revision: u64, path: &Path) -> bool {
        self.file(path).is_some_and(|file| file.changed_at > revision)
    }

    /// Returns the files that it spoke of before or does now.
    pub fn insert(&mut self, origin: &Path, report: Report) -> Vec<PathBuf> {
        let mut touched = self.remove(origin);
        let id = self.id(origin);
        let mut by_target: BTreeMap<FileId, Facts> = BTreeMap::from([(id, Facts::default())]);
        let mut target = |place: Option<&Location>| place.map_or(id, |place| self.id(place.path()));
        for finding in report.findings {
            by_target.entry(target(finding.location.as_ref())).or_default().findings.push(finding);
        }
        for kernel in report.insight.kernels {
            let (body, launch) = (target(Some(&kernel.body)), target(Some(&kernel.launch)));
            if launch != body {
                by_target.entry(launch).or_default().insight.kernels.push(kernel.clone());
            }
            by_target.entry(body).or_default().insight.kernels.push(kernel);
        }
        for function in report.insight.device_functions {
            by_target.entry(target(Some(&function.body))).or_default().insight.device_functions.push(function);
        }
        by_target.entry(id).or_default().insight.notes = report.insight.notes;

        let mut dependencies: Vec<FileId> = report.dependencies.iter().map(|path| self.id(path)).chain([id]).collect();
        dependencies.sort_unstable();
        let (targets, is_sycl) = (by_target.keys().copied().collect(), report.statistics.sycl_files > 0);
        self.files[id as usize].analysis = Some(Analysis { dependencies: dependencies.into(), targets, is_sycl });
        for (target, facts) in by_target {
            let file = &mut self.files[target as usize];
            touched.push(file.path.clone());
            let Insight { kernels, device_functions, notes, .. } = &facts.insight;
            if facts.findings.len() + kernels.len() + device_functions.len() + notes.len() > 0 {
                file.facts.insert(id, facts);
            }
        }
        touched
    }

    /// Returns the files that it spoke of.
    pub fn remove(&mut self, origin: &Path) -> Vec<PathBuf> {
        let id = self.id(origin);
        let targets = self.files[id as usize].analysis.take().into_iter().flat_map(|analysis| analysis.targets);
        let forget = |target: FileId| {
            let file = &mut self.files[target as usize];
            file.facts.remove(&id);
            file.path.clone()
        };
        targets.map(forget).collect()
    }

    /// What the analysis of a file says of that file.
    pub fn own_findings(&self, path: &Path) -> &[Finding] {
        let own = self.ids.get(path).and_then(|id| self.files[*id as usize].facts.get(id));
        own.map_or(&[], |facts| &facts.findings)
    }

    pub fn set_own_findings(&mut self, path: &Path, findings: Vec<Finding>) {
        let id = self.id(path);
        self.files[id as usize].facts.entry(id).or_default().findings = findings;
    }

    pub fn facts(&self, path: &Path) -> impl Iterator<Item = &Facts> {
        self.file(path).into_iter().flat_map(|file| file.facts.values())
    }

    /// The files that an origin speaks of, and whether it has findings there.
    pub fn targets(&self, origin: &Path) -> impl Iterator<Item = (&Path, bool)> {
        let id = self.ids.get(origin).copied().unwrap_or_default();
        let targets = self.analysis(origin).into_iter().flat_map(|analysis| &analysis.targets);
        targets.map(move |&target| {
            let file = &self.files[target as usize];
            (file.path.as_path(), file.facts.get(&id).is_some_and(|facts| !facts.findings.is_empty()))
        })
    }

    pub fn dependencies(&self, origin: &Path) -> impl Iterator<Item = &Path> {
        let ids = self.analysis(origin).into_iter().flat_map(|analysis| &analysis.dependencies);
        ids.map(|&id| self.files[id as usize].path.as_path())
    }

    pub fn origins(&self) -> impl Iterator<Item = &Path> {
        self.analyses().map(|(origin, _)| origin)
    }

    pub fn files_with_facts(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter(|file| !file.facts.is_empty()).map(|file| file.path.as_path())
    }

    /// Every file that was ever read.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| file.path.as_path())
    }

    pub fn has_sycl(&self, root: &Path) -> bool {
        self.analyses().any(|(origin, analysis)| analysis.is_sycl && origin.starts_with(root))
    }

    fn analyses(&self) -> impl Iterator<Item = (&Path, &Analysis)> {
        self.files.iter().filter_map(|file| Some((file.path.as_path(), file.analysis.as_ref()?)))
    }

    fn analysis(&self, origin: &Path) -> Option<&Analysis> {
        self.file(origin)?.analysis.as_ref()
    }

    fn file(&self, path: &Path) -> Option<&File> {
        self.ids.get(path).map(|&id| &self.files[id as usize])
    }

    fn id(&mut self, path: &Path) -> FileId {
        self.ids.get(path).copied().unwrap_or_else(|| {
            let id = self.files.len() as FileId;
            self.files.push(File { path: path.into(), ..File::default() });
            self.ids.insert(path.into(), id);
            id
        })
    }
}
