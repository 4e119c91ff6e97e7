//! Brings the session up to date with the editor's buffers, and keeps half-typed code from showing.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::drafts::{Before, damaged_in};
use super::{Session, analysis};
use crate::analysis::is_balanced;
use crate::lsp::documents::{Document, file_path};
use crate::source::SourceFile;

/// How long typing must pause before a function that it broke is taken as it is.
const SETTLING: Duration = Duration::from_millis(1000);

pub struct OpenFile {
    pub document: Document,
    pub text: Arc<SourceFile>,
    /// What the analyzers have. It stays behind while brackets are open.
    pub given: Option<Arc<SourceFile>>,
    is_given_balanced: bool,
    /// How many functions did not parse in the last report that was kept.
    damaged: Option<usize>,
    pub settles_at: Option<Instant>,
    pub is_slow: bool,
    /// Its findings were patched for the last edit, and its analysis is still to come.
    pub has_draft: bool,
}

impl Session {
    pub fn edited(&mut self, path: PathBuf) {
        self.edited.insert(path);
    }

    pub(super) fn take_edits(&mut self) {
        while let Some(path) = self.edited.pop_first() {
            if let Some(document) = self.documents.get(&path) {
                self.update(&path, document);
            }
        }
        let now = Instant::now();
        let has_settled = |file: &mut OpenFile| file.settles_at.take_if(|time| *time <= now).is_some();
        let settled: Vec<_> =
            self.open.iter_mut().filter_map(|(path, it)| has_settled(it).then(|| path.clone())).collect();
        for path in settled {
            self.publisher.needs_refresh = true;
            self.open.entry(path.clone()).and_modify(|file| file.damaged = None);
            self.analyse_open_file(&path, false);
        }
    }

    fn update(&mut self, path: &Path, document: Document) {
        let text = SourceFile::new(path, String::from(&document.text));
        let is_new = !self.open.contains_key(path);
        let mut file = match self.open.remove(path) {
            Some(old) => OpenFile { document, text, ..old },
            None => {
                let (given, is_given_balanced, damaged, settles_at, is_slow, has_draft) = Default::default();
                OpenFile { document, text, given, is_given_balanced, damaged, settles_at, is_slow, has_draft }
            }
        };
        let was_settling = file.settles_at.take().is_some();
        self.publisher.touch(path.into());
        self.background.pause_for_typing();
        if is_new {
            self.ensure_project(&self.projects.root_for(path.parent().unwrap_or(path)));
            self.background.wants_contributors |= !self.projects.is_in_folder(path);
        }
        // An open bracket moves the ends of kernels, which would make device code of host code.
        let is_balanced = file.document.is_source && is_balanced(&file.text.text);
        let is_held = file.is_given_balanced && !is_balanced;
        let is_unchanged = is_new && self.is_as_on_disk(&file);
        let is_analysed = file.document.is_source && !is_held;
        let old = file.given.as_ref().filter(|_| is_analysed && file.is_slow);
        let before = old.and_then(|old| self.before_edit(old, &file.text));
        if is_analysed {
            (file.given, file.is_given_balanced) = (Some(file.text.clone()), is_balanced);
            self.projects.all().for_each(|it| it.analyzer().set_text(path, Some(file.text.text.clone())));
        }
        self.open.insert(path.into(), file);
        match before {
            Some(before) => self.draft_open_file(path, before, was_settling),
            None if is_analysed => self.analyse_open_file(path, is_unchanged),
            None => {}
        }
    }

    fn draft_open_file(&mut self, path: &Path, before: Before, was_settling: bool) {
        let (was_damaged, damaged) = self.apply_draft(path, before);
        let Some(file) = self.open.get_mut(path) else { return };
        (file.has_draft, file.damaged) = (true, None);
        if damaged > was_damaged || damaged > 0 && was_settling {
            file.settles_at = Some(Instant::now() + SETTLING);
        } else {
            self.reanalyse_readers(path);
        }
    }

    fn is_as_on_disk(&self, file: &OpenFile) -> bool {
        let path = &file.text.path;
        let known = self.projects.of(path).and_then(|workspace| workspace.analyzer().source(path).ok());
        known.is_some_and(|known| known.text == file.text.text)
    }

    fn analyse_open_file(&mut self, path: &Path, is_unchanged: bool) {
        let Some(workspace) = self.projects.of(path) else { return };
        let report = analysis::analyse(workspace.analyzer(), path);
        let Some(file) = self.open.get_mut(path) else { return };
        // Rules that argue from absence are silent in a damaged function, so their findings would blink with each key.
        let damaged = damaged_in(&report, path);
        if file.damaged.is_some_and(|before| damaged > before) {
            file.settles_at = Some(Instant::now() + SETTLING);
            return;
        }
        file.damaged = Some(damaged);
        if !is_unchanged {
            self.reanalyse_readers(path);
        }
        self.background.queue.remove(path);
        self.keep(path, report);
    }

    pub fn close(&mut self, path: &Path) {
        let Some(file) = self.open.remove(path) else { return };
        if file.given.is_some() {
            self.projects.all().for_each(|workspace| workspace.analyzer().set_text(path, None));
        }
        if !self.projects.is_in_folder(path) {
            // Its project may be of no more use.
            self.files_changed(Vec::new(), true);
        }
        self.publisher.close(&self.peer, path, file.document.uri.clone());
        if self.is_as_on_disk(&file)
            && file.settles_at.is_none()
            && file.given.is_some_and(|it| it.text == file.text.text)
        {
            // Only to drop what is kept for open files alone.
            self.reanalyse(path.into());
        } else {
            self.reanalyse_readers(path);
        }
    }

    pub(super) fn is_untitled(&self, path: &Path) -> bool {
        self.open.get(path).is_some_and(|file| file_path(&file.document.uri).is_none())
    }
}
