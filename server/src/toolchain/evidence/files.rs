//! Maps the paths in a log, which may come from another machine, onto the project by their endings.

use std::fs;
use std::path::{Path, PathBuf};

use super::Evidence;
use crate::source::{Location, normalize};
use crate::toolchain::log::{Job, Place};
use crate::toolchain::symbol::is_name_character;
use crate::toolchain::{command, paths};

const MAX_FILES: usize = 200_000;
const MAX_COMPONENTS: usize = 64;

impl Evidence<'_> {
    /// The file or folder that a tool meant by a path, when it ran in `directory`.
    pub fn local(&self, path: &str, directory: Option<&str>) -> Option<PathBuf> {
        let path = command::join(directory, &self.with_known_folders(path)).replace('\\', "/");
        let exact = Path::new(&path);
        if exact.is_absolute() && exact.exists() {
            // The project may be a copy of the one that was built.
            let size = |path: &Path| fs::metadata(path).ok().map(|file| file.len());
            let copy = self
                .by_ending(&path)
                .filter(|copy| !exact.starts_with(self.root) && copy.is_file() && size(copy) == size(exact));
            return copy.or_else(|| {
                Some(if path.contains("/../") && !exact.starts_with(self.root) {
                    dunce::canonicalize(exact).ok()?
                } else {
                    normalize(exact)
                })
            });
        }
        let bases = [self.root].into_iter().chain(self.build_dir).filter(|_| !paths::is_absolute(&path));
        let is_elsewhere = ["/usr/", "/opt/intel/", "/lib"].iter().any(|start| path.starts_with(start))
            && !path.starts_with("/usr/src");
        let mut candidates = bases.map(|base| normalize(&base.join(&path)));
        candidates.find(|path| path.exists()).or_else(|| self.by_ending(&path).filter(|_| !is_elsewhere))
    }

    fn with_known_folders(&self, path: &str) -> String {
        let build = self.build_dir.map(Path::to_string_lossy).filter(|_| path.contains("_BINARY_DIR}"));
        let rest = path.split_once("_BINARY_DIR}").map(|(_, rest)| rest);
        build.zip(rest).map_or_else(|| path.into(), |(build, rest)| format!("{build}{rest}"))
    }

    /// The longest ending of a path that exists in the project.
    fn by_ending(&self, path: &str) -> Option<PathBuf> {
        let normal = normalize(Path::new(path));
        let names: Vec<&str> = normal
            .iter()
            .filter_map(|name| name.to_str())
            .filter(|name| !matches!(*name, "/" | "\\" | "..") && !name.ends_with(':'))
            .collect();
        let starts = names.len().saturating_sub(MAX_COMPONENTS)..names.len();
        let endings = starts.map(|start| names[start..].iter().collect::<PathBuf>());
        endings
            .flat_map(|ending| [self.root, self.analyzer.root()].map(|root| root.join(&ending)))
            .find(|path| path.exists())
    }

    /// The project's own file that a compiler or linker meant. Toolchain headers are never the project's.
    pub fn source(&self, path: &str, job: &Job) -> Option<PathBuf> {
        let key = (path.to_owned(), job.directory.as_deref().map(str::to_owned));
        if let Some(known) = self.sources.borrow().get(&key) {
            return known.clone();
        }
        // A wrapper that is not known may have put words before the path.
        let mut spellings = [path].into_iter().chain(path.rsplit_once(' ').map(|(_, last)| last));
        let found = spellings.find_map(|path| self.find_source(path, key.1.as_deref()));
        self.sources.borrow_mut().insert(key, found.clone());
        found
    }

    fn find_source(&self, path: &str, directory: Option<&str>) -> Option<PathBuf> {
        if paths::is_toolchain_header(path) {
            // A SYCL library has an `include/sycl` of its own, but a toolchain that is installed in a project is not its own.
            let found = self.local(path, directory)?;
            let is_installed = |folder: &Path| folder.join("conda-meta").exists() || folder.join("pyvenv.cfg").exists();
            let is_own = self.shown(&found).contains("include/") && self.project_files().binary_search(&found).is_ok();
            let is_packaged = path.starts_with("/opt/") || path.starts_with("/usr/") || path.contains("/bin/");
            return (is_own && !is_packaged && !found.ancestors().any(is_installed)).then_some(found);
        }
        match self.local(path, directory).filter(|found| found.is_file()) {
            Some(found) => found.starts_with(self.analyzer.root()).then_some(found),
            None if paths::is_absolute(path) => None,
            None => {
                let ending = path.replace('\\', "/");
                let ending = Path::new(ending.trim_start_matches(['.', '/']));
                let mut matching = self.project_files().iter().filter(|file| file.ends_with(ending));
                matching.next().filter(|_| matching.next().is_none()).cloned()
            }
        }
    }

    /// The token at a place, or its whole line if the column is not known.
    pub fn locate(&self, place: &Place, job: &Job) -> Option<Location> {
        let file = self.analyzer.source(&self.source(&place.file, job)?).ok()?;
        let (line, whole) = (file.line_range(place.line)?, Location::of_line(&file, place.line)?);
        let start = place.column.checked_sub(1).and_then(|offset| line.start.checked_add(offset));
        let Some(rest) =
            start.and_then(|start| file.text.get(start as usize..line.end as usize)).filter(|rest| !rest.is_empty())
        else {
            return Some(whole);
        };
        let name = rest.find(|character| !is_name_character(character)).unwrap_or(rest.len());
        let start = line.end - rest.len() as u32;
        Some(Location::new(&file, start..start + name.max(rest.chars().next()?.len_utf8()) as u32))
    }

    /// The files of the project that git does not ignore, outside its build folder, sorted.
    pub fn project_files(&self) -> &[PathBuf] {
        self.project_files.get_or_init(|| {
            let mut walk = ignore::WalkBuilder::new(self.root);
            walk.require_git(false).filter_entry(|entry| entry.file_name() != "CMakeFiles");
            let entries = walk
                .build()
                .take(MAX_FILES)
                .flatten()
                .filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
            let mut files: Vec<PathBuf> = entries.map(ignore::DirEntry::into_path).collect();
            files.sort();
            files
        })
    }

    /// Where a text stands in the first of these files that has it on a line which `accept` takes.
    /// This finds a place for something that is known already, and is no evidence by itself.
    pub fn mention<'p>(
        &self,
        text: &str,
        files: impl IntoIterator<Item = &'p PathBuf>,
        accept: impl Fn(&str) -> bool,
    ) -> Option<Location> {
        files.into_iter().filter_map(|path| self.analyzer.source(path).ok()).find_map(|file| {
            let mut found = file
                .text
                .match_indices(text)
                .take(100)
                .map(|(at, _)| Location::new(&file, at as u32..(at + text.len()) as u32));
            found.find(|location| {
                Location::of_line(&file, location.start().line).is_some_and(|line| accept(line.text()))
            })
        })
    }
}
