//! Tells which files are worth preprocessing in search of a name, without keeping their text.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

/// How far a parameter list is followed in search of its end.
const MAX_SIGNATURE_BYTES: usize = 4096;

/// The words of one file, as sorted hashes. The lowest bit marks a place that may define the word.
#[derive(Default)]
pub(super) struct Words(Box<[u32]>);

impl Words {
    pub fn of(text: &str) -> Self {
        let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..);
        let mut keys = rustc_hash::FxHashSet::default();
        let mut rest = text.as_bytes();
        while let Some(start) = rest.iter().position(is_in_word) {
            let word;
            (word, rest) = rest[start..].split_at(rest[start..].iter().take_while(|byte| is_in_word(byte)).count());
            if !word[0].is_ascii_digit() {
                keys.insert(key(word) | u32::from(word == b"operator" || may_follow_definition(rest)));
            }
        }
        let mut keys: Box<[u32]> = keys.into_iter().collect();
        keys.sort_unstable();
        Self(keys)
    }

    pub fn contains(&self, name: &str) -> bool {
        self.may_define(name) || self.0.binary_search(&key(first_word(name))).is_ok()
    }

    /// Whether the name stands before a parameter list and a body, or where a macro may make one of it.
    pub fn may_define(&self, name: &str) -> bool {
        self.0.binary_search(&(key(first_word(name)) | 1)).is_ok()
    }
}

fn first_word(name: &str) -> &[u8] {
    let is_operator = |rest: &str| !rest.starts_with(|next: char| next.is_alphanumeric() || next == '_');
    if name.strip_prefix("operator").is_some_and(is_operator) { b"operator" } else { name.as_bytes() }
}

fn key(word: &[u8]) -> u32 {
    (FxBuildHasher.hash_one(word) as u32) << 1
}

fn may_follow_definition(after: &[u8]) -> bool {
    let after = after.trim_ascii_start();
    let signature = &after[..after.len().min(MAX_SIGNATURE_BYTES)];
    !after.starts_with(b"(") || memchr::memchr2(b';', b'{', signature).is_none_or(|end| after[end] == b'{')
}

#[cfg(test)]
mod tests {
    use super::Words;

    #[test]
    fn a_call_is_no_definition() {
        let words = Words::of("void fill (int n) { clear(n); }\nKERNEL(scale)\nbool operator==(A, A);");
        assert!(["fill", "scale", "operator=="].iter().all(|name| words.may_define(name)));
        assert!(words.contains("clear") && !words.may_define("clear"));
        assert!(!words.contains("fil") && !words.contains("operators"));
    }
}
