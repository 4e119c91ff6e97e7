//! A quick answer to an edit of a file whose analysis is slow, which then runs in the background.
//!
//! The edited functions are analysed alone, before and after the edit. Only the difference is applied to the last
//! findings, so those that hang on a caller neither come nor go with each key.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::view::Text;
use super::{Session, View, survive};
use crate::analysis::Report;
use crate::finding::Finding;
use crate::lsp::shift::Shift;
use crate::source::SourceFile;

/// An analysis of more steps than this takes longer than a key should.
pub const SLOW_STEPS: u64 = 50_000;

/// The edited functions as they were, and the bytes that the edit left in their place.
pub struct Before {
    report: Report,
    edited: Range<u32>,
}

impl Session {
    /// Call it while the analyzer still has the old text.
    pub(super) fn before_edit(&self, old: &SourceFile, new: &Arc<SourceFile>) -> Option<Before> {
        let (replaced, edited) = Shift::between(old, new.clone()).extent()?;
        Some(Before { report: self.draft(&old.path, replaced)?, edited })
    }

    /// Tells how many of the edited functions did not parse before the edit, and how many do not now.
    pub(super) fn apply_draft(&mut self, path: &Path, before: Before) -> (usize, usize) {
        let after = self.draft(path, before.edited).unwrap_or_default();
        let damage = (damaged_in(&before.report, path), damaged_in(&after, path));
        if damage.1 > 0 {
            return damage;
        }
        let view = View::new(self);
        let key = |found: &Finding| {
            let moved = view.move_finding(found, Text::Analysed)?;
            Some((moved.rule, moved.location.filter(|at| at.path() == path)?.range.start))
        };
        let [old, new] = [&before.report, &after].map(|it| it.findings.iter().filter_map(key).collect::<BTreeSet<_>>());
        let is_mended = |found: &&Finding| key(found).is_some_and(|key| old.contains(&key) && !new.contains(&key));
        let is_added = |found: &&Finding| key(found).is_some_and(|key| !old.contains(&key));
        let kept = self.results.own_findings(path).iter().filter(|found| !is_mended(found));
        let findings = kept.chain(after.findings.iter().filter(is_added)).cloned().collect();
        drop(view);
        self.results.set_own_findings(path, findings);
        damage
    }

    fn draft(&self, path: &Path, bytes: Range<u32>) -> Option<Report> {
        let workspace = self.projects.of(path)?;
        // The analysis that follows reports a panic.
        survive(|| workspace.analyzer().draft(path, bytes)).ok()?
    }
}

pub fn damaged_in(report: &Report, path: &Path) -> usize {
    report.statistics.damaged_functions.iter().filter(|it| it.location.path() == path).count()
}
