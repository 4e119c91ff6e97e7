//! The source rules: one file and one page each. They read facts and do no I/O.

use crate::finding::RuleInfo;

pub fn all() -> impl Iterator<Item = &'static RuleInfo> {
    [].iter()
}
