//! Moves places from the text that was analysed to the text as it is now.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};

use crate::source::{Location, SourceFile};

/// After this a comparison settles for coarser changes.
const PATIENCE: Duration = Duration::from_millis(20);
/// Texts up to this size are compared in full, so that a busy machine does not change the result.
const SMALL_TEXT: usize = 4096;

/// What changed between two texts of one file.
pub struct Shift {
    to: Arc<SourceFile>,
    changes: Vec<Change>,
}

struct Change {
    old: Range<usize>,
    new: Range<usize>,
}

impl Shift {
    /// Compares lines first, so that a new line is never mistaken for an edit of its look-alike neighbour.
    pub fn between(from: &SourceFile, to: Arc<SourceFile>) -> Self {
        let mut changes = Vec::new();
        if from.text != to.text {
            let deadline = (from.text.len().max(to.text.len()) > SMALL_TEXT).then(|| Instant::now() + PATIENCE);
            let texts = Texts { old: &from.text, new: &to.text, deadline };
            for lines in texts.compare(texts.without_common_lines(), lines) {
                changes.extend(texts.compare(lines, words));
            }
        }
        Self { to, changes }
    }

    pub fn is_identity(&self) -> bool {
        self.changes.is_empty()
    }

    /// From the first change to the last, in the old text and in the new.
    pub fn extent(&self) -> Option<(Range<u32>, Range<u32>)> {
        let (first, last) = (self.changes.first()?, self.changes.last()?);
        Some((first.old.start as u32..last.old.end as u32, first.new.start as u32..last.new.end as u32))
    }

    /// `None` if all of the text there was deleted or replaced.
    pub fn apply(&self, range: &Range<u32>) -> Option<Location> {
        let (start, end) = (range.start as usize, range.end as usize);
        let new_start = self.offset(start, |change| change.old.end <= start, |change| change.new.start);
        let new_end =
            self.offset(end, |change| change.old.end <= end && change.old.start < end, |change| change.new.end);
        let around = self.changes.get(self.changes.partition_point(|change| change.old.end <= start));
        let is_gone = start < end && around.is_some_and(|change| change.old.start <= start && end <= change.old.end);
        (!is_gone).then(|| Location::new(&self.to, new_start as u32..new_end.max(new_start) as u32))
    }

    fn offset(&self, offset: usize, is_before: impl Fn(&Change) -> bool, if_inside: fn(&Change) -> usize) -> usize {
        let (before, after) = self.changes.split_at(self.changes.partition_point(is_before));
        match (before.last(), after.first()) {
            (_, Some(change)) if change.old.start < offset => if_inside(change),
            (Some(change), _) => change.new.end + (offset - change.old.end),
            (None, _) => offset,
        }
    }
}

struct Texts<'a> {
    old: &'a str,
    new: &'a str,
    deadline: Option<Instant>,
}

impl Texts<'_> {
    fn without_common_lines(&self) -> Change {
        let common = |(old, new): (&str, &str)| (old == new).then_some(old.len());
        let start = self.old.split_inclusive('\n').zip(self.new.split_inclusive('\n')).map_while(common).sum();
        let (old, new) = (self.old[start..].split_inclusive('\n'), self.new[start..].split_inclusive('\n'));
        let tail: usize = old.rev().zip(new.rev()).map_while(common).sum();
        Change { old: start..self.old.len() - tail, new: start..self.new.len() - tail }
    }

    fn compare(&self, within: Change, split: fn(&str) -> Vec<&str>) -> Vec<Change> {
        if within.old.is_empty() || within.new.is_empty() || self.deadline.is_some_and(|end| Instant::now() > end) {
            return vec![within];
        }
        let (old, new) = (split(&self.old[within.old.clone()]), split(&self.new[within.new.clone()]));
        let (mut old_end, mut new_end) = (within.old.start, within.new.start);
        let advance = |end: &mut usize, pieces: &[&str]| {
            let start = *end;
            *end += pieces.iter().map(|piece| piece.len()).sum::<usize>();
            start..*end
        };
        let steps = similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, self.deadline);
        let changes = steps.iter().filter_map(|step| {
            let old = advance(&mut old_end, &old[step.old_range()]);
            let new = advance(&mut new_end, &new[step.new_range()]);
            (step.tag() != DiffTag::Equal).then_some(Change { old, new })
        });
        changes.collect()
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// Names and numbers, and every other character alone.
fn words(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let name = text.find(|next: char| !next.is_alphanumeric() && next != '_').unwrap_or(text.len());
        let (word, rest) = text.split_at(name.max(first.len_utf8()));
        words.push(word);
        text = rest;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Marks in `new` where the text between the bars of `old` went.
    fn moved(old: &str, new: &str) -> Option<String> {
        let range = old.find('|').unwrap() as u32..old.rfind('|').unwrap() as u32 - 1;
        let old = SourceFile::new("a", old.replace('|', ""));
        let place = Shift::between(&old, SourceFile::new("a", new.into())).apply(&range)?;
        Some(format!("{}|{}|{}", &new[..place.range.start as usize], place.text(), &new[place.range.end as usize..]))
    }

    #[test]
    fn places_follow_their_text() {
        for (old, expected) in [
            ("|add_executable(app)|\n", "add_library(é)\n|add_executable(app)|\n"),
            ("a\n|b c|\nd\n", "x\na\n|b more c|\nd\ny"),
            ("f(|out|[0]);", "g(1, |out|[1]);"),
            ("one\r\ntwo |x|\r\n", "two |x|;\r\n"),
        ] {
            assert_eq!(moved(old, &expected.replace('|', "")).as_deref(), Some(expected));
        }
    }

    #[test]
    fn a_place_goes_with_its_text() {
        assert_eq!(moved("a\n|b|\nc\n", "a\nc\n"), None);
        assert_eq!(moved("x = |rand|();", "x = random();"), None);
    }

    #[test]
    fn any_place_stays_inside_any_text() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = || (0..random.usize(..20)).map(|_| ["a", "b", " ", "\n", "é", "("][random.usize(..6)]).collect();
        for _ in 0..500 {
            let (old, new) = (SourceFile::new("a", text()), SourceFile::new("a", text()));
            let shift = Shift::between(&old, new.clone());
            for (start, letter) in old.text.char_indices() {
                if let Some(place) = shift.apply(&(start as u32..(start + letter.len_utf8()) as u32)) {
                    assert_eq!(place.text(), letter.to_string(), "{:?} to {:?}", old.text, new.text);
                }
            }
        }
    }
}
