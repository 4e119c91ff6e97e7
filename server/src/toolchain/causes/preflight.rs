//! What a configured build folder shows before anything is built.

use std::rc::Rc;

use super::abi::Mismatch;
use super::{abi_cures, fsycl, macros, releases};
use crate::finding::{Finding, Severity};
use crate::toolchain::command::{ABI_MACRO, Abi, Command, Program};
use crate::toolchain::doctor::runtime;
use crate::toolchain::evidence::{Evidence, Input, Link, Part};
use crate::toolchain::log::Job;
use crate::toolchain::paths::{self, file_name};
use crate::toolchain::symbol::Symbol;

const MAX_LINKS: usize = 500;
const MAX_SYMBOLS: usize = 200;

pub fn explain(evidence: &Evidence) -> Vec<Finding> {
    let mut findings = Vec::new();
    for command in links(evidence).into_iter().take(MAX_LINKS) {
        let link = evidence.link_of(command, &Job::default());
        findings.extend(
            disagreeing_parts(evidence, &link)
                .or_else(|| old_runtime(evidence, &link))
                .or_else(|| prebuilt(evidence, &link)),
        );
        findings.extend(one_step(evidence, &link));
    }
    macros::explain(evidence, &mut findings);
    findings
}

/// The links that deserve a look. Most projects have none, and then nothing more is read.
fn links(evidence: &Evidence) -> Vec<Rc<Command>> {
    let (links, compiles): (Vec<_>, Vec<_>) = evidence.generated().iter().cloned().partition(|command| command.links());
    let compiles: Vec<_> =
        compiles.into_iter().filter(|command| command.program() != Some(Program::Archiver)).collect();
    let is_unusual = compiles.iter().any(|command| command.abi() != Abi::Cxx11);
    let flagged = links.iter().chain(&compiles).filter(|command| command.has_fsycl()).count();
    let is_mixed = flagged > 0 && flagged < links.len() + compiles.len();
    let has_prebuilt = |command: &Command| {
        let is_foreign =
            |input: &String| paths::is_absolute(input) && !input.starts_with("/usr/lib") && !paths::is_object(input);
        command.values("-L").next().is_some() || command.inputs().iter().any(is_foreign)
    };
    if !links.is_empty() {
        return links.into_iter().filter(|command| is_unusual || is_mixed || has_prebuilt(command)).collect();
    }
    // A database alone has no link commands, so the script has to say what is linked together.
    let script =
        (is_unusual || flagged > 0 || !compiles.is_empty() && evidence.cache().get("CMAKE_CXX_COMPILER").is_some())
            .then(|| evidence.script());
    let targets = script.into_iter().flat_map(|script| &script.targets);
    targets.map(|target| Rc::new(target.link.command())).filter(|command| command.links()).collect()
}

fn cxx_parts<'a>(link: &'a Link) -> impl Iterator<Item = &'a Part> {
    link.parts.iter().filter(|part| paths::extension(&part.source) != "c" && !part.compile.is_inferred)
}

fn name(part: &Part) -> String {
    format!("`{}`", part.compile.output().and_then(paths::cmake_target).unwrap_or_else(|| file_name(&part.source)))
}

fn disagreeing_parts(evidence: &Evidence, link: &Link) -> Option<Finding> {
    let first = cxx_parts(link).next()?;
    let other = cxx_parts(link).find(|part| part.compile.abi() != first.compile.abi())?;
    let proof = format!(
        "the compile commands of `{}` and `{}` differ, and {} links both",
        file_name(&first.source),
        file_name(&other.source),
        link.name()
    );
    let mismatch = Mismatch {
        user: (name(first), first.compile.abi()),
        provider: (name(other), other.compile.abi()),
        is_prebuilt: false,
        is_proved: true,
        proof,
    };
    judged(evidence, link, &link.inputs[other.input], mismatch)
}

/// A disagreement does no harm if no string crosses it. Objects show whether one does, once they exist.
fn judged(evidence: &Evidence, link: &Link, provider: &Input, mut mismatch: Mismatch) -> Option<Finding> {
    let files: Option<Vec<_>> = link
        .inputs
        .iter()
        .filter(|input| input.is_built_here)
        .chain([provider])
        .map(|input| input.path.as_ref())
        .collect();
    let Some(files) = files.filter(|files| files.len() > 1) else {
        let finding = abi_cures::finding(evidence, link, &mismatch).severity(Severity::Warning);
        return Some(finding.note(
            None,
            "the link fails, or data is misread, wherever a standard string or container passes between the two",
        ));
    };
    let binaries: Vec<_> = files.iter().map(|path| evidence.binaries(path)).collect();
    let elves = || binaries.iter().flat_map(|members| members.iter());
    let unresolved = elves()
        .flat_map(|elf| elf.undefined())
        .filter(|symbol| symbol.name.starts_with("_Z") && symbol.version.is_none());
    let unresolved = unresolved
        .filter(|symbol| !elves().any(|elf| elf.defines(symbol.name)))
        .map(|symbol| Symbol::parse(symbol.name));
    let (symbol, twin) = unresolved.filter(|symbol| symbol.owner() != "std").take(MAX_SYMBOLS).find_map(|symbol| {
        let twin = files
            .iter()
            .flat_map(|path| evidence.definitions_in(path, 0, &symbol))
            .find(|twin| twin.symbol.abi != symbol.abi)?;
        Some((symbol, twin))
    })?;
    mismatch.proof = format!(
        "`{}` is needed, and `{}` only defines its twin, `{}`",
        symbol.short(),
        evidence.shown(&twin.path),
        twin.symbol.printed
    );
    Some(abi_cures::finding(evidence, link, &mismatch))
}

/// Before 2025, libsycl has the C++11 ABI only.
fn old_runtime(evidence: &Evidence, link: &Link) -> Option<Finding> {
    let part = cxx_parts(link).find(|part| part.compile.has_fsycl() && part.compile.abi() == Abi::Old)?;
    let soname = releases::linked_runtime(evidence, link, &Job::default())
        .and_then(|path| evidence.binaries(&path).first()?.soname.clone());
    let by_release = || Some(evidence.compiler_installation(Some(&part.compile), &Job::default())?.release.year);
    let year = soname.as_deref().and_then(runtime::year_of).or_else(by_release).filter(|&year| year < 2025)?;
    let proof =
        format!("its compile command has `-D{ABI_MACRO}=0`, and the libsycl of {year} exports only the C++11 forms");
    let provider = (format!("`{}`", soname.as_deref().unwrap_or("libsycl")), Abi::Cxx11);
    Some(abi_cures::finding(
        evidence,
        link,
        &Mismatch { user: (name(part), Abi::Old), provider, is_prebuilt: true, is_proved: true, proof },
    ))
}

/// A library that the build does not make, and whose own functions take strings of one ABI only.
fn prebuilt(evidence: &Evidence, link: &Link) -> Option<Finding> {
    let part = cxx_parts(link).next()?;
    let is_runtime = |input: &Input| matches!(paths::library_name(&input.word), "stdc++" | "c++" | "sycl" | "stdc++fs");
    link.inputs.iter().filter(|input| !input.is_built_here && !is_runtime(input)).find_map(|input| {
        let binaries = evidence.binaries(input.path.as_ref()?);
        let exports = || {
            binaries
                .iter()
                .flat_map(|elf| elf.defined())
                .filter(|symbol| !symbol.is_weak && symbol.name.starts_with("_Z"))
        };
        let marks = |abi| match abi {
            Abi::Old => "Ss",
            Abi::Cxx11 => "cxx11",
            Abi::Libcxx => "St3__1",
        };
        let example = |abi| {
            exports()
                .filter(|symbol| symbol.name.contains(marks(abi)))
                .take(MAX_SYMBOLS)
                .map(|symbol| Symbol::parse(symbol.name))
                .find(|symbol| symbol.abi == Some(abi) && symbol.owner() != "std")
        };
        example(part.compile.abi()).is_none().then_some(())?;
        let (abi, symbol) =
            [Abi::Old, Abi::Cxx11, Abi::Libcxx].into_iter().find_map(|abi| Some((abi, example(abi)?)))?;
        let library = format!("`{}`", file_name(input.path.as_ref()?.to_str()?));
        let proof = format!("{library} defines `{}` as `{}`", symbol.short(), symbol.printed);
        judged(
            evidence,
            link,
            input,
            Mismatch {
                user: (name(part), part.compile.abi()),
                provider: (library, abi),
                is_prebuilt: true,
                is_proved: true,
                proof,
            },
        )
    })
}

/// `-fsycl` at one step only is a fault if there is a kernel. Host-only code may do without it.
fn one_step(evidence: &Evidence, link: &Link) -> Option<Finding> {
    let command = link.command.as_ref().filter(|command| !command.is_inferred || evidence.script().is_fully_known)?;
    let own = cxx_parts(link).filter(|part| part.link == *command);
    let odd: Vec<&Part> = own
        .filter(|part| {
            if command.has_fsycl() {
                fsycl::lacks_flag(&part.compile)
            } else {
                fsycl::lacks_flag(command) && part.compile.has_fsycl()
            }
        })
        .collect();
    let local = |part: &&Part| evidence.source(&part.source, &Job::default());
    let files: Vec<_> = odd.iter().filter_map(local).collect();
    let facts = (!files.is_empty()).then(|| evidence.device_facts_of(files))?;
    let (part, kernel) = odd.iter().find_map(|part| {
        Some((part, facts.insight.kernels.iter().find(|kernel| part.is_source(kernel.launch.path()))?))
    })?;
    let source = file_name(&part.source);
    let finding = match command.has_fsycl() {
        true => fsycl::missing_at_compile(
            evidence,
            &part.source,
            &Job::default(),
            format!("{} is linked with `-fsycl`, but `{source}` is compiled without it", link.name()),
        ),
        false => fsycl::missing_at_link(
            evidence,
            link,
            format!("`{source}` is compiled with `-fsycl`, but {} is linked without it", link.name()),
        ),
    };
    Some(finding.note(kernel.launch.clone(), "this kernel will not reach the program"))
}
