//! What the session knows, with every place moved to the text as it is now.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use tower_lsp::lsp_types::{self as lsp, Position, Url};

use super::Session;
use crate::finding::{self, Edit, Finding, Fix, Related};
use crate::lsp::capabilities::Abilities;
use crate::lsp::shift::Shift;
use crate::source::{Location, SourceFile};
use crate::sycl::insight::{DeviceFunction, Insight, Kernel, Note};

/// Good for one request or one round of publishing.
pub struct View<'a> {
    session: &'a Session,
    shifts: RefCell<Shifts>,
}

/// By the address of the old text, which the entry keeps alive.
type Shifts = FxHashMap<(*const SourceFile, Text), (Arc<SourceFile>, Option<Rc<Shift>>)>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Text {
    Analysed,
    Shown,
}

impl<'a> View<'a> {
    pub fn new(session: &'a Session) -> Self {
        Self { session, shifts: RefCell::default() }
    }

    pub fn abilities(&self) -> Abilities {
        self.session.abilities
    }

    /// All findings in a file, as `check` gives them.
    pub fn findings(&self, path: &Path) -> Vec<Finding> {
        let shown = |findings: &'a [Finding]| {
            let here = findings.iter().filter(move |found| found.location.as_ref().is_some_and(|at| at.path() == path));
            here.filter_map(|found| self.move_finding(found, Text::Shown))
        };
        let builds = self.session.builds.shown();
        let replaced = builds.clone().flat_map(|build| shown(&build.replaced));
        let key = |found: &Finding| (found.location.as_ref().map(|at| at.range.start), found.rule.clone());
        let replaced: BTreeSet<_> = replaced.map(|found| key(&found)).collect();
        let from_source = self.source_findings(path).into_iter().filter_map(|it| self.move_finding(&it, Text::Shown));
        let from_source = from_source.filter(|found| !replaced.contains(&key(found)));
        let mut findings: Vec<Finding> =
            builds.clone().flat_map(|build| shown(&build.findings)).chain(from_source).collect();
        findings.sort();
        findings.dedup_by(|a, b| (&a.location, &a.rule, &a.message) == (&b.location, &b.rule, &b.message));
        findings
    }

    /// Placed in the text that the analyzer has.
    pub(super) fn source_findings(&self, path: &Path) -> Vec<Finding> {
        let Session { projects, results, open, .. } = self.session;
        let is_shown = open.get(path).map_or_else(|| projects.indexed.contains(path), |file| file.document.is_source);
        let Some(workspace) = projects.of(path).filter(|_| is_shown) else { return Vec::new() };
        let raw = results.facts(path).flat_map(|facts| &facts.findings);
        let raw = raw.filter_map(|found| self.move_finding(found, Text::Analysed)).collect();
        let mut insight = Insight::default();
        if workspace.enabled_rules().filter_map(|name| workspace.describe(name)).any(|rule| rule.group == "custom") {
            insight.kernels = self.kernels_in(path, Text::Analysed);
            insight.device_functions = self.device_functions_in(path, Text::Analysed);
        }
        workspace.report(finding::merge(raw), &[path.into()], &insight).findings
    }

    /// The files that may have findings.
    pub fn files(&self) -> BTreeSet<&'a Path> {
        let Session { projects, open, builds, .. } = self.session;
        let of_builds = builds.shown().flat_map(|build| &build.findings).flat_map(|finding| &finding.location);
        projects.indexed.iter().chain(open.keys()).map(PathBuf::as_path).chain(of_builds.map(Location::path)).collect()
    }

    /// Those whose body or launch is in a file.
    pub fn kernels(&self, path: &Path) -> Vec<Kernel> {
        self.kernels_in(path, Text::Shown)
    }

    /// One for each body in a file that is shown.
    pub fn own_kernels(&self, path: &Path) -> Vec<Kernel> {
        let is_shown = self.session.open.contains_key(path) || self.session.projects.indexed.contains(path);
        let mut kernels = if is_shown { self.kernels(path) } else { Vec::new() };
        kernels.retain(|kernel| kernel.body.path() == path);
        kernels.dedup_by(|later, first| later.body == first.body);
        kernels
    }

    fn kernels_in(&self, path: &Path, text: Text) -> Vec<Kernel> {
        let kernels = self.session.results.facts(path).flat_map(|facts| &facts.insight.kernels);
        let moved = kernels.filter_map(|kernel| {
            let (body, launch) = (self.move_to(&kernel.body, text)?, self.move_to(&kernel.launch, text)?);
            Some(Kernel { body, launch, ..kernel.clone() })
        });
        moved.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Each once, with the kernels of all origins.
    pub fn device_functions(&self, path: &Path) -> Vec<DeviceFunction> {
        self.device_functions_in(path, Text::Shown)
    }

    fn device_functions_in(&self, path: &Path, text: Text) -> Vec<DeviceFunction> {
        let mut by_body: FxHashMap<u32, DeviceFunction> = FxHashMap::default();
        for function in self.session.results.facts(path).flat_map(|facts| &facts.insight.device_functions) {
            let places = self.move_to(&function.name_location, text).zip(self.move_to(&function.body, text));
            let Some((name_location, body)) = places else { continue };
            let merged = by_body.entry(body.range.start).or_insert_with(|| DeviceFunction {
                name_location,
                name: function.name.clone(),
                body,
                kernels: Vec::new(),
            });
            merged.kernels.extend(function.kernels.iter().filter_map(|kernel| {
                let mut kernel = kernel.clone();
                kernel.location = self.move_to(&kernel.location, text)?;
                Some(kernel)
            }));
        }
        let mut functions: Vec<DeviceFunction> = by_body.into_values().collect();
        functions.sort_by_key(|function| function.body.range.start);
        for function in &mut functions {
            function.kernels.sort();
            function.kernels.dedup_by(|later, first| later.location == first.location);
        }
        functions
    }

    /// The bodies of kernels and device functions in a file, none inside another.
    pub fn device_code(&self, path: &Path) -> Vec<Location> {
        let bodies = self.session.results.facts(path).flat_map(|facts| {
            let functions = facts.insight.device_functions.iter().map(|function| &function.body);
            functions.chain(facts.insight.kernels.iter().map(|kernel| &kernel.body))
        });
        let mut bodies: Vec<Location> = bodies.filter(|at| at.path() == path).filter_map(|at| self.moved(at)).collect();
        bodies.sort_by_key(|body| (body.range.start, std::cmp::Reverse(body.range.end)));
        bodies.dedup_by(|later, outer| outer.contains(later));
        bodies
    }

    /// Each with its place in the present text.
    pub fn notes(&self, path: &Path) -> impl Iterator<Item = (Location, &'a Note)> {
        let notes = self.session.results.facts(path).flat_map(|facts| &facts.insight.notes);
        notes.filter_map(|note| Some((self.moved(&note.location)?, note)))
    }

    pub fn moved(&self, location: &Location) -> Option<Location> {
        self.move_to(location, Text::Shown)
    }

    /// The offset of a position in an open file.
    pub fn offset(&self, path: &Path, position: Position) -> Option<u32> {
        let text = &self.session.open.get(path)?.document.text;
        Some(text.char_to_byte(self.abilities().encoding.char_index(text, position)) as u32)
    }

    pub fn path(&self, uri: &Url) -> Option<PathBuf> {
        self.session.documents.path(uri)
    }

    pub fn uri(&self, path: &Path) -> Option<Url> {
        self.session.open.get(path).map(|file| file.document.uri.clone()).or_else(|| Url::from_file_path(path).ok())
    }

    pub fn version(&self, path: &Path) -> Option<i32> {
        self.session.open.get(path).map(|file| file.document.version)
    }

    pub fn range(&self, location: &Location) -> lsp::Range {
        self.abilities().encoding.range(location)
    }

    pub fn location(&self, location: &Location) -> Option<lsp::Location> {
        Some(lsp::Location::new(self.uri(location.path())?, self.range(location)))
    }

    pub fn may_edit(&self, file: &SourceFile) -> bool {
        self.session.open.contains_key(&file.path)
            || self.session.projects.of(&file.path).is_some_and(|it| it.may_edit(file))
    }

    /// A fix is kept only while its files are as they were: after any edit it may be wrong, or made already.
    pub(super) fn move_finding(&self, finding: &Finding, text: Text) -> Option<Finding> {
        let unmoved = |edit: &Edit| self.shift(&edit.location.file, text).is_some_and(|shift| shift.is_identity());
        let related = |related: &Related| Related {
            location: related.location.as_ref().and_then(|place| self.move_to(place, text)),
            message: related.message.clone(),
        };
        Some(Finding {
            location: Some(self.move_to(finding.location.as_ref()?, text)?),
            rule: finding.rule.clone(),
            severity: finding.severity,
            message: finding.message.clone(),
            help: finding.help.clone(),
            related: finding.related.iter().map(related).collect(),
            fix: finding.fix.as_ref().filter(|fix: &&Fix| fix.edits.iter().all(unmoved)).cloned(),
        })
    }

    fn move_to(&self, location: &Location, text: Text) -> Option<Location> {
        self.shift(&location.file, text)?.apply(&location.range)
    }

    /// `None` if the file is gone.
    fn shift(&self, from: &Arc<SourceFile>, text: Text) -> Option<Rc<Shift>> {
        let compare = || {
            let open = self.session.open.get(&from.path);
            let open =
                open.and_then(|file| if text == Text::Shown { Some(file.text.clone()) } else { file.given.clone() });
            let workspace = self.session.projects.of(&from.path).or_else(|| self.session.projects.all().next());
            let to = open.or_else(|| workspace?.analyzer().source(&from.path).ok());
            (from.clone(), to.map(|to| Rc::new(Shift::between(from, to))))
        };
        self.shifts.borrow_mut().entry((Arc::as_ptr(from), text)).or_insert_with(compare).1.clone()
    }
}
