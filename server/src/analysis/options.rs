use std::path::PathBuf;

use rustc_hash::FxHashMap;

use crate::sycl::Dialect;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// From the settings; they apply to every file.
    pub include_paths: Vec<PathBuf>,
    /// As after `-D`: `NAME`, `NAME=VALUE` or `NAME(x)=BODY`.
    pub defines: Vec<String>,
    /// The compile command of each file that has one, by absolute, normalised path.
    pub commands: FxHashMap<PathBuf, CompileFlags>,
    pub dialect: Dialect,
    /// Opt-in rules that were selected. Rules that are on by default always run.
    pub opt_in_rules: Vec<String>,
    /// Also hint at copies between the pageable heap and device USM.
    pub hint_at_device_copies: bool,
    /// One file is checked with no project around it, so other files may define what it declares.
    pub is_lone_file: bool,
    /// Collect `Insight`, which costs time and memory.
    pub insight: bool,
    /// With its notes, which only editors show.
    pub notes: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CompileFlags {
    pub directory: PathBuf,
    /// The compiler, then its arguments, with response files expanded.
    pub arguments: Vec<String>,
}
