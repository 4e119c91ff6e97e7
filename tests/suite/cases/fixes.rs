//! Applies each fix of a case by itself, and analyses the result.

use std::ops::{Range, RangeInclusive};

use sycl_analyzer::analysis;
use sycl_analyzer::finding::{Fix, Severity};

use super::load::{Case, Files};
use super::{Found, analyze};

pub fn problems(case: &Case) -> Vec<String> {
    let before = analyze(&case.files, &case.rule);
    let mut problems = Vec::new();
    for found in &before {
        let Some(fix) = &found.finding.fix else { continue };
        let faults = faults(case, &before, found, &Patch::new(found, fix));
        problems.extend(faults.iter().map(|fault| format!("the fix \"{}\" for {} {fault}", fix.title, found.mark())));
    }
    problems
}

fn faults(case: &Case, before: &[Found], target: &Found, patch: &Patch) -> Vec<String> {
    let Some(fixed) = patch.apply(&case.files) else { return vec!["has edits that overlap".into()] };
    if fixed == case.files {
        return vec!["changes nothing".into()];
    }
    let unbalanced = fixed.iter().filter(|(_, text)| !analysis::is_balanced(text));
    let mut faults: Vec<String> = unbalanced.map(|(name, _)| format!("unbalances {name}")).collect();
    for after in analyze(&fixed, &case.rule) {
        let is_same = |old: &Found| old.finding.rule == after.finding.rule && patch.moves(old, &after);
        let old = before.iter().find(|old| is_same(old));
        let is_error = |found: &Found| found.finding.severity == Severity::Error;
        if is_same(target) {
            faults.push("leaves the finding".into());
        } else if is_error(&after) && !old.is_some_and(is_error) {
            faults.push(format!("adds {after}"));
        } else if let (None, Some(again)) = (old, &after.finding.fix)
            && (patch.moves(target, &after) || patch.is_rewritten_by(&Patch::new(&after, again)))
        {
            faults.push(format!("is changed again by a second pass, for {after}"));
        }
    }
    faults
}

/// The edits of one fix, in order.
struct Patch(Vec<Change>);

struct Change {
    file: String,
    range: Range<usize>,
    text: String,
}

impl Patch {
    fn new(found: &Found, fix: &Fix) -> Self {
        let changes = fix.edits.iter().map(|edit| Change {
            file: found.name_of(&edit.location),
            range: edit.location.range.start as usize..edit.location.range.end as usize,
            text: edit.replacement.clone(),
        });
        let mut changes: Vec<Change> = changes.collect();
        changes.sort_by_key(|change| (change.file.clone(), change.range.start, change.range.end));
        Self(changes)
    }

    /// `None` when edits overlap.
    fn apply(&self, files: &Files) -> Option<Files> {
        if self.0.windows(2).any(|pair| pair[0].file == pair[1].file && pair[0].range.end > pair[1].range.start) {
            return None;
        }
        let mut files = files.clone();
        for change in self.0.iter().rev() {
            files.get_mut(&change.file).unwrap().replace_range(change.range.clone(), &change.text);
        }
        Some(files)
    }

    /// Whether `new` starts where `old` would after the patch.
    fn moves(&self, old: &Found, new: &Found) -> bool {
        let start = |found: &Found| found.location().range.start as usize;
        old.file == new.file && self.follow(&old.file, start(old)).contains(&start(new))
    }

    /// Whether a later patch edits text that this one wrote.
    fn is_rewritten_by(&self, later: &Self) -> bool {
        self.0.iter().any(|change| {
            let written = self.follow(&change.file, change.range.start);
            let mut others = later.0.iter().filter(|other| other.file == change.file);
            others.any(|other| other.range.start <= *written.end() && *written.start() <= other.range.end)
        })
    }

    /// Where an offset ends up. One that an edit touches may be anywhere in the new text.
    fn follow(&self, file: &str, offset: usize) -> RangeInclusive<usize> {
        let (mut added, mut removed) = (0, 0);
        let mut touched: Option<RangeInclusive<usize>> = None;
        for change in self.0.iter().filter(|change| change.file == file && change.range.start <= offset) {
            let start = change.range.start + added - removed;
            if offset <= change.range.end {
                touched = Some(touched.map_or(start, |earlier| *earlier.start())..=start + change.text.len());
            }
            added += change.text.len();
            removed += change.range.len();
        }
        touched.unwrap_or_else(|| offset + added - removed..=offset + added - removed)
    }
}

#[test]
fn a_patch_tracks_offsets_through_its_edits() {
    let change = |range, text: &str| Change { file: "a".into(), range, text: text.into() };
    let patch = Patch(vec![change(2..2, "wait "), change(4..8, "x")]);
    let files = Files::from([("a".into(), "0123456789".into())]);
    assert_eq!(patch.apply(&files).unwrap()["a"], "01wait 23x89");
    assert_eq!([1, 2, 3, 5, 9].map(|offset| patch.follow("a", offset)), [1..=1, 2..=7, 8..=8, 9..=10, 11..=11]);
    assert!(patch.is_rewritten_by(&Patch(vec![change(3..4, "")])));
    assert!(!patch.is_rewritten_by(&Patch(vec![change(11..12, "")])));
    assert!(Patch(vec![change(0..3, ""), change(2..4, "")]).apply(&files).is_none());
}
