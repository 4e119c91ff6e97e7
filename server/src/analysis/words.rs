//! Tells which files are worth preprocessing in search of a name, without keeping their text.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

/// How far a parameter list is followed in search of its end.
const MAX_SIGNATURE_BYTES: usize = 4096;

/// The most that a file may do with a name, from the least to the likeliest to define it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mention {
    Call,
    /// Where a macro may make a definition of it.
    Bare,
    /// Before a parameter list and a body.
    Definition,
}

/// The words of one file.
#[derive(Default)]
pub(super) struct Words {
    /// Sorted hashes, with a `Mention` in their two lowest bits.
    keys: Box<[u32]>,
    /// Those on either side of a `##`.
    pasted: BTreeSet<Box<str>>,
}

impl Words {
    pub fn of(text: &str) -> Self {
        let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..);
        let mut keys = rustc_hash::FxHashSet::default();
        let mut rest = text.as_bytes();
        while let Some(start) = rest.iter().position(is_in_word) {
            let word;
            (word, rest) = rest[start..].split_at(rest[start..].iter().take_while(|byte| is_in_word(byte)).count());
            if !word[0].is_ascii_digit() {
                keys.insert(
                    key(word) | if word == b"operator" { Mention::Definition } else { mention_before(rest) } as u32,
                );
            }
        }
        let mut keys: Box<[u32]> = keys.into_iter().collect();
        keys.sort_unstable();
        let is_apart = |letter: char| !letter.is_alphanumeric() && letter != '_';
        let beside = |(at, _): (usize, _)| {
            [text[..at].trim_end().rsplit(is_apart).next(), text[at + 2..].trim_start().split(is_apart).next()]
        };
        let pasted = text.match_indices("##").flat_map(beside).flatten().filter(|word| word.len() > 1);
        Self { keys, pasted: pasted.map(Box::from).collect() }
    }

    pub fn may_paste(&self, name: &str) -> bool {
        self.pasted.iter().any(|piece| name.starts_with(&**piece) || name.ends_with(&**piece))
    }

    pub fn contains(&self, name: &str) -> bool {
        self.mention(name).is_some()
    }

    pub fn mention(&self, name: &str) -> Option<Mention> {
        let key = key(first_word(name));
        let found = self.keys[..self.keys.partition_point(|known| *known <= key | 3)].last()?.checked_sub(key)?;
        [Mention::Call, Mention::Bare, Mention::Definition].get(found as usize).copied()
    }
}

fn first_word(name: &str) -> &[u8] {
    let is_operator = |rest: &str| !rest.starts_with(|next: char| next.is_alphanumeric() || next == '_');
    if name.strip_prefix("operator").is_some_and(is_operator) { b"operator" } else { name.as_bytes() }
}

fn key(word: &[u8]) -> u32 {
    (FxBuildHasher.hash_one(word) as u32) << 2
}

fn mention_before(after: &[u8]) -> Mention {
    let after = after.trim_ascii_start();
    let (signature, mut depth) = (&after[..after.len().min(MAX_SIGNATURE_BYTES)], 0);
    let closes = |&at: &usize| {
        depth += if signature[at] == b'(' { 1 } else { -1 };
        depth == 0
    };
    let close = after.starts_with(b"(").then(|| memchr::memchr2_iter(b'(', b')', signature).find(closes));
    let Some(close) = close.flatten() else { return Mention::Bare };
    let rest = signature[close + 1..].trim_ascii_start();
    let has_body = rest.iter().find(|byte| b";{".contains(byte)) == Some(&b'{');
    match rest {
        [b'{', ..] => Mention::Definition,
        [b'-', b'>', ..]
        | [b'/', b'/' | b'*', ..]
        | [b'\\' | b':' | b'#' | b'[' | b'_' | b'a'..=b'z' | b'A'..=b'Z', ..]
            if has_body =>
        {
            Mention::Definition
        }
        [b'&', ..] if has_body => Mention::Bare,
        [] => Mention::Bare,
        _ => Mention::Call,
    }
}

#[cfg(test)]
mod tests {
    use super::Mention::{Bare, Call, Definition};
    use super::Words;

    #[test]
    fn a_call_is_no_definition() {
        let words = Words::of("void fill (int n) const { if (clear(n)) {} }\nKERNEL(scale)\nbool operator==(A, A);");
        let mentions = ["fill", "operator==", "scale", "clear", "fil", "operators"].map(|name| words.mention(name));
        assert_eq!(mentions, [Some(Definition), Some(Definition), Some(Bare), Some(Call), None, None]);
    }
}
