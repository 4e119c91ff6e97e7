//! `-fsycl` that is missing at one step or at both, or that was given to a compiler without SYCL.

use super::undefined::{Case, Cause};
use crate::finding::Finding;
use crate::toolchain::catalogue::MISSING_FSYCL;
use crate::toolchain::command::{Command, Program};
use crate::toolchain::evidence::{Evidence, Link};
use crate::toolchain::log::{Job, Reporter, Symptom};
use crate::toolchain::paths::{self, file_name};
use crate::toolchain::script::{Script, Target, Word};

const BOTH_STEPS: &str = "SYCL code needs `-fsycl` both when it is compiled and when it is linked";

/// `releases` has had its turn, so SYCL symbols that are still undefined have no runtime at all.
pub fn at_link(case: &Case) -> Option<Cause> {
    let is_left_out =
        case.symbol.is_sycl() && case.seen.reporter != Reporter::Loader && !case.evidence.uses_other_sycl();
    (is_left_out && case.link.position("-lsycl").is_none()).then_some(())?;
    // A shared library links with its symbols undefined, and the fault only shows in the link of its user.
    let library = case
        .seen
        .user
        .as_deref()
        .filter(|_| case.user_is_shared_library())
        .and_then(|user| case.evidence.linker_of(user));
    let library = library.filter(|command| lacks_flag(command)).map(|command| case.evidence.link_of(command, case.job));
    let link = library.as_ref().unwrap_or(case.link);
    let likely = if link.real_command().is_some() { "" } else { "likely " };
    let message = format!(
        "{} is {likely}linked without `-fsycl`, so the SYCL runtime and the device code are left out",
        link.name()
    );
    let finding = missing_at_link(case.evidence, link, message);
    let finding = finding.note(None, format!("`{}` is undefined, and is in libsycl", case.symbol.short()));
    let unproved =
        (!likely.is_empty()).then_some("the link command would prove it: build with `VERBOSE=1` or `ninja -v`");
    Some(Cause::at_its_place(unproved.into_iter().fold(finding, |finding, note| finding.note(None, note))))
}

pub fn missing_at_link(evidence: &Evidence, link: &Link, message: String) -> Finding {
    let script = evidence.script();
    let mut finding = Finding::new(&MISSING_FSYCL, link.location(), message);
    let driver =
        link.command.as_deref().filter(|command| matches!(command.program(), Some(Program::Plain | Program::Linker)));
    if let Some(command) = driver {
        let instead = if link.position("-lsycl").is_some() { " -lsycl" } else { "" };
        return finding.help(format!(
            "link with `icpx -fsycl` instead of `{}{instead}`: only that driver links device code",
            file_name(command.driver())
        ));
    }
    let Some(target) = link.target else {
        return finding.help(format!("add `-fsycl` to the link command; {BOTH_STEPS}"));
    };
    if !script.is_cmake {
        let line = target.link.flags_line.clone().unwrap_or_else(|| target.link.location.clone());
        finding.location = Some(line.clone());
        return finding
            .help(format!("add `-fsycl` to the link command; {BOTH_STEPS}"))
            .fix(script.append(&line, "-fsycl"));
    }
    let given = flag(target.compile_words()).filter(|word| names_target(script, word, target));
    let anchor = given
        .and_then(|word| script.statement_at(&word.location))
        .map_or(&target.link.location, |statement| &statement.location);
    finding.location = flag(target.compile_words()).map(|word| word.location.clone()).or(finding.location);
    if let Some(library) =
        script.closure(target).into_iter().skip(1).find(|library| flag(library.compile_words()).is_some())
    {
        finding = finding.note(
            library.link.location.clone(),
            format!("`{}` holds SYCL code, and its private link options never reach its users", library.name),
        );
    }
    let line = script.link_option(target, "-fsycl");
    finding.help(format!("add `{line}`; {BOTH_STEPS}")).fix(script.add_after(anchor, &[line]))
}

/// `source` is as a tool named it.
pub fn missing_at_compile(evidence: &Evidence, source: &str, job: &Job, message: String) -> Finding {
    let script = evidence.script();
    let named = job.output.as_deref().and_then(paths::cmake_target);
    let units = script.targets.iter().flat_map(|target| target.units.iter().map(move |unit| (target, unit)));
    let is_source = |unit: &crate::toolchain::script::Unit| {
        paths::unit_name(&unit.source.to_string_lossy()) == paths::unit_name(source)
    };
    let found = units
        .filter(|(_, unit)| is_source(unit))
        .min_by_key(|(target, unit)| (Some(target.name.as_str()) != named, flag(unit.compile.words.iter()).is_some()));
    let command = evidence.compiler_of(source);
    let is_plain = command.as_ref().is_some_and(|command| command.program() == Some(Program::Plain))
        || is_plain_cmake_compiler(evidence);
    let compiler = match (is_plain, script.is_cmake) {
        (true, true) => ", and configure a fresh build directory with `-DCMAKE_CXX_COMPILER=icpx`",
        (true, false) => ", and compile with `icpx`",
        (false, _) => "",
    };
    let finding = Finding::new(&MISSING_FSYCL, None, message);
    let Some((target, unit)) = found else {
        return finding.help(format!("add `-fsycl` to the compile and link commands{compiler}"));
    };
    let at_link = flag(target.link.words.iter());
    if !script.is_cmake {
        let line = unit.compile.flags_line.clone().unwrap_or_else(|| unit.compile.location.clone());
        let steps = if at_link.is_some() { "" } else { " and to the link command" };
        let variable =
            script.statement_at(&line).map(|statement| statement.name.as_str()).filter(|name| !name.is_empty());
        let help = format!(
            "add `-fsycl` to {}{steps}{compiler}",
            variable.map_or("this command".into(), |name| format!("`{name}`"))
        );
        let reaches_link = at_link.is_some() || target.link.words.iter().any(|word| line.contains(&word.location));
        let fix = script.append(&line, "-fsycl").filter(|_| !is_plain && reaches_link);
        return Finding { location: Some(line), ..finding.help(help).fix(fix) };
    }
    let mut lines = vec![script.compile_option(target, "-fsycl")];
    lines.extend(at_link.is_none().then(|| script.link_option(target, "-fsycl")));
    let location = at_link.map_or(&target.link.location, |word| &word.location).clone();
    let fix = script.add_after(&target.link.location, &lines).filter(|_| !is_plain);
    Finding { location: Some(location), ..finding.help(format!("add `{}`{compiler}", lines.join("` and `"))).fix(fix) }
}

pub fn rejected(evidence: &Evidence) -> Option<Finding> {
    let symptoms = evidence
        .symptoms(|symptom| if let Symptom::FsyclRejected { compiler } = symptom { Some(compiler) } else { None });
    let (compiler, seen) = symptoms.first()?;
    let (script, name) = (evidence.script(), file_name(compiler));
    let chosen = script.statements.iter().find(|statement| match statement.words.as_slice() {
        [variable, _, ..] if script.is_cmake => statement.name == "set" && variable.text == "CMAKE_CXX_COMPILER",
        [value, ..] => !script.is_cmake && !statement.name.is_empty() && file_name(&value.text) == name,
        [] => false,
    });
    let location = chosen
        .map(|statement| statement.location.clone())
        .or_else(|| Some(flag(script.written_words())?.location.clone()));
    let help = match (chosen, script.is_cmake || seen.line.contains("CMakeFiles") || evidence.log.compiler_id.is_some())
    {
        (Some(_), _) => "name `icpx` here, and build in a fresh directory",
        (None, true) => "configure a fresh build directory with `-DCMAKE_CXX_COMPILER=icpx`",
        (None, false) => "build with `icpx`, as in `make CXX=icpx`, after loading the oneAPI environment",
    };
    let compiler = if Program::of(name).is_some() { format!("`{name}`") } else { "the compiler".into() };
    Some(
        Finding::new(&MISSING_FSYCL, location, format!("{compiler} is not a SYCL compiler, and rejects `-fsycl`"))
            .note(None, &seen.line)
            .help(help),
    )
}

/// Whether a command surely lacks the flag.
pub fn lacks_flag(command: &Command) -> bool {
    !command.has_fsycl() && !command.is_partial() && command.program() != Some(Program::OtherSycl)
}

fn is_plain_cmake_compiler(evidence: &Evidence) -> bool {
    let id = evidence.log.compiler_id.as_deref();
    id.is_some_and(|id| id.starts_with("GNU") || id.starts_with("MSVC"))
        || evidence.compiler().and_then(Program::of) == Some(Program::Plain)
}

fn flag<'a>(mut words: impl Iterator<Item = &'a Word>) -> Option<&'a Word> {
    words.find(|word| word.text == "-fsycl")
}

/// Whether a word is in a command about this target, after which another may go.
fn names_target(script: &Script, word: &Word, target: &Target) -> bool {
    let statement = script.statement_at(&word.location).filter(|statement| statement.name.starts_with("target_"));
    statement.is_some_and(|statement| {
        statement.location > target.link.location && statement.location.path() == target.link.location.path()
    })
}
