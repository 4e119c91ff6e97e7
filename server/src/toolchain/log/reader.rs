//! The state of reading: which reader gets a line, what belongs to one job, and how much is kept.

use std::hash::{BuildHasher, Hash};
use std::mem::{self, Discriminant};
use std::sync::{Arc, LazyLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Failure, Job, Log, Seen, Symptom, diagnostics, failures, lines, linker, progress, runtime, shell};
use crate::toolchain::paths;

/// Each kind of symptom has this much room of its own, so that a flood of one cannot hide another.
const BYTES_FOR_EACH_KIND: usize = 1 << 20;
const MAX_NAMES: usize = 10_000;
const MAX_QUOTE_BYTES: usize = 400;

/// A piece of text that marks a kind of line, and the function that reads such a line, if it is one.
pub type Signature = (&'static str, fn(&mut Reader, Hit<'_>) -> Option<()>);

#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub line: &'a str,
    pub before: &'a str,
    pub after: &'a str,
}

/// In the order in which they are tried. A compiler's message may quote any run-time text.
static SIGNATURES: LazyLock<(Vec<Signature>, AhoCorasick)> = LazyLock::new(|| {
    let signatures =
        [linker::SIGNATURES, runtime::TOOLS, diagnostics::SIGNATURES, runtime::SIGNATURES, failures::SIGNATURES]
            .concat();
    let mut builder = AhoCorasick::builder();
    builder.kind(Some(AhoCorasickKind::DFA)).match_kind(MatchKind::Standard);
    let searcher = builder.build(signatures.iter().map(|(text, _)| text)).expect("the signatures are few and short");
    (signatures, searcher)
});

#[derive(Default)]
pub struct Reader {
    pub log: Log,
    pub job: Job,
    pub linker: linker::State,
    pub diagnostics: diagnostics::State,
    pub shell: shell::State,
    pub section: Section,
    /// The symptom that the next lines may add to.
    pub last: Option<usize>,
    pub commands_seen: usize,
    pub command_bytes: usize,
    job_is_kept: bool,
    seen: FxHashSet<u64>,
    spent: FxHashMap<Kind, usize>,
}

/// Stretches of output in which lines mean something else.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Section {
    #[default]
    Ordinary,
    /// A test that CMake or configure makes of the compiler, which may fail.
    Probe,
    CmakeError,
    UnusedVariables,
    /// A running unit test, whose failures are printed like a compiler's.
    UnitTest,
    /// Python's, which ends with the exception.
    Traceback,
}

#[derive(PartialEq, Eq, Hash)]
pub enum Kind {
    Symptom(Discriminant<Symptom>),
    Failure(Failure),
    Error,
    Warning,
    ToolchainWarning,
}

impl Reader {
    pub fn read(&mut self, line: &str) {
        let (indented, project) = lines::undecorate(line);
        let line = indented.trim_ascii();
        if line.is_empty() || diagnostics::is_excerpt(line) {
            return;
        }
        if let Some(project) = project.map(paths::file_name).filter(|&name| self.job.output.as_deref() != Some(name)) {
            self.end_job();
            self.job.output = Some(project.into());
        }
        let is_read = shell::read(self, line).is_some()
            || progress::read(self, line).is_some()
            || self.section == Section::Probe
            || linker::read_continuation(self, line).is_some()
            || diagnostics::read_include(self, line).is_some();
        if !is_read {
            self.read_signatures(line);
        }
    }

    fn read_signatures(&mut self, line: &str) {
        let (signatures, searcher) = &*SIGNATURES;
        let mut found: SmallVec<[(usize, usize, usize); 8]> = SmallVec::new();
        for hit in searcher.find_overlapping_iter(line) {
            if found.iter().all(|&(index, ..)| index != hit.pattern().as_usize()) {
                found.push((hit.pattern().as_usize(), hit.start(), hit.end()));
            }
        }
        let is_probe =
            || self.section != Section::CmakeError && (line.contains("cmTC_") || line.contains("conftest.c"));
        if found.is_empty() || is_probe() {
            return;
        }
        found.sort_unstable();
        found.into_iter().find_map(|(index, start, end)| {
            signatures[index].1(self, Hit { line, before: &line[..start], after: &line[end..] })
        });
    }

    /// Always `Some`, to end a reader with.
    pub fn record(&mut self, symptom: Symptom, line: &str) -> Option<()> {
        let kind = match &symptom {
            Symptom::Failure { kind, .. } => Kind::Failure(*kind),
            _ => Kind::Symptom(mem::discriminant(&symptom)),
        };
        let job = self.log.jobs.len();
        let text = matches!(symptom, Symptom::Failure { .. }).then_some(line);
        self.last = None;
        if self.admit(kind, &(&symptom, job, text), line.len()) {
            self.last = Some(self.log.symptoms.len());
            self.log.symptoms.push(Seen { what: symptom, line: quote(line), job });
        }
        Some(())
    }

    /// Whether there is room for something new. If so, the job that it belongs to is kept too.
    pub fn admit(&mut self, kind: Kind, identity: &impl Hash, bytes: usize) -> bool {
        let spent = self.spent.entry(kind).or_default();
        let is_admitted = *spent < BYTES_FOR_EACH_KIND && self.seen.insert(FxBuildHasher.hash_one(identity));
        if is_admitted {
            let is_shared = self.log.jobs.last().is_some_and(|last| Arc::ptr_eq(&last.variables, &self.job.variables));
            let variables = self.job.variables.values().flatten().filter(|_| !is_shared && !self.job_is_kept);
            *spent += bytes + mem::size_of::<Seen<Symptom>>() + variables.map(String::len).sum::<usize>();
            self.job_is_kept = true;
        }
        is_admitted
    }

    /// Whether there is no room for another undefined symbol, which is the symptom that comes in floods.
    pub fn is_flooded(&self) -> bool {
        let last = self.log.symptoms.last().filter(|seen| matches!(seen.what, Symptom::Undefined(_)));
        last.is_some_and(|seen| {
            self.spent.get(&Kind::Symptom(mem::discriminant(&seen.what))) >= Some(&BYTES_FOR_EACH_KIND)
        })
    }

    pub fn last_symptom(&mut self) -> Option<&mut Symptom> {
        Some(&mut self.log.symptoms.get_mut(self.last?)?.what)
    }

    pub fn end_job(&mut self) {
        diagnostics::finish(self);
        if mem::take(&mut self.job_is_kept) {
            self.log.jobs.push(Job { commands_before: self.commands_seen, ..self.job.clone() });
        }
        self.job.output = None;
        self.linker = linker::State::default();
    }

    /// Forgets the symptoms of this job that turn out to have done no harm.
    pub fn retract(&mut self, is_harmless: impl Fn(&Symptom) -> bool) {
        let start = self.log.symptoms.partition_point(|seen| seen.job < self.log.jobs.len());
        self.log.symptoms.extract_if(start.., |seen| is_harmless(&seen.what)).for_each(drop);
        self.last = None;
    }

    /// What a program printed and then got over is its own business. A script may hide a real failure, though.
    pub fn retract_what_was_handled(&mut self) {
        let mut of_job = self.log.symptoms.iter().rev().take_while(|seen| seen.job == self.log.jobs.len()).take(100);
        if !of_job.any(|seen| matches!(seen.what, Symptom::Failure { kind: Failure::Crash | Failure::Echo, .. })) {
            self.retract(Symptom::can_be_caught);
        }
    }

    pub fn built(&mut self, output: &str) {
        self.log.is_build = true;
        let name = target_name(output);
        if self.log.built_targets.len() < MAX_NAMES && !self.log.built_targets.contains(name) {
            self.log.built_targets.insert(quote(name));
        }
    }

    pub fn set_directory(&mut self, directory: &str) {
        if self.job.directory.as_deref() != Some(directory) && directory.len() < 4096 {
            self.job.directory = Some(Arc::from(directory));
        }
    }

    pub fn finish(mut self) -> Log {
        self.end_job();
        let mut log = self.log;
        let symptoms = log.symptoms.iter().filter(|seen| !seen.what.is_warning()).map(|seen| seen.job);
        let errors = log.diagnostics.iter().filter(|seen| seen.what.is_error).map(|seen| seen.job);
        for job in symptoms.chain(errors).map(|job| &log.jobs[job]) {
            log.failed = true;
            let name = job.output.as_deref().or(job.program.as_deref()).map(target_name);
            log.failed_targets.extend(name.filter(|&name| name != "all").map(str::to_owned));
        }
        log.built_targets.retain(|name| !log.failed_targets.contains(name));
        log
    }
}

/// One name for a target, its file and its objects.
fn target_name(output: &str) -> &str {
    paths::cmake_target(output).unwrap_or_else(|| paths::library_name(output))
}

pub fn quote(text: &str) -> String {
    match text.floor_char_boundary(MAX_QUOTE_BYTES) {
        end if end < text.len() => format!("{}…", &text[..end]),
        _ => text.into(),
    }
}

pub const QUOTES: [char; 7] = ['`', '\'', '"', '‘', '’', '“', '”'];

/// The text between the quotes that it starts with. Pasting may have lost either of them.
pub fn quoted(text: &str) -> &str {
    let text = text.trim_start().trim_start_matches('\\').trim_start_matches(QUOTES);
    let plain = &text[..memchr::memchr3(b'`', b'\'', b'"', text.as_bytes()).unwrap_or(text.len())];
    if plain.is_ascii() { plain } else { plain.split(QUOTES).next().unwrap_or_default() }.trim_end()
}

/// The first word, without quotes or punctuation around it.
pub fn first_word(text: &str) -> &str {
    quoted(text).split_whitespace().next().unwrap_or_default().trim_end_matches([':', ',', ';', '.'])
}

/// The last of the fields that `: ` separates, as `b.o` in `ld: error: b.o: `.
pub fn last_field(text: &str) -> &str {
    let text = text.trim_end_matches([':', ' ']);
    let colon = memchr::memrchr_iter(b':', text.as_bytes()).find(|&at| text[at + 1..].starts_with(' '));
    text[colon.map_or(0, |at| at + 2)..].trim()
}
