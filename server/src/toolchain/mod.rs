//! Logs, CMake, compile commands, binaries and the loader, with the build and doctor rules.

use crate::finding::RuleInfo;

pub fn rules() -> impl Iterator<Item = &'static RuleInfo> {
    [].iter()
}
