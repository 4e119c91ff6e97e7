//! Parts of one program that disagree on the C++ library: libstdc++'s two ABIs, libc++, and MSVC's runtimes.

use super::undefined::{Case, Cause};
use crate::finding::{Edit, Finding, Fix, Safety};
use crate::source::Location;
use crate::toolchain::catalogue::{CXX_STDLIB_MISMATCH, CXX11_ABI_MISMATCH, MSVC_RUNTIME_MISMATCH};
use crate::toolchain::command::{ABI_MACRO, Abi};
use crate::toolchain::evidence::{Evidence, Link, container, user_name};
use crate::toolchain::log::{Reporter, Symptom};
use crate::toolchain::paths::{self, file_name};
use crate::toolchain::script::Word;

/// Two sides that disagree, each with what a message calls it.
pub struct Mismatch {
    pub user: (String, Abi),
    pub provider: (String, Abi),
    /// Whether the provider is a binary that this build does not make.
    pub is_prebuilt: bool,
    pub is_proved: bool,
    pub proof: String,
}

pub fn explain(case: &Case) -> Option<Cause> {
    if case.seen.reporter == Reporter::Msvc || case.exact_definition().is_some() {
        return None;
    }
    let mismatch = by_twin(case).or_else(|| by_flags(case)).or_else(|| by_spelling(case))?;
    let finding = finding(case.evidence, case.link, &mismatch);
    Some(Cause::at_its_place(finding))
}

fn by_twin(case: &Case) -> Option<Mismatch> {
    let twin = case.definitions.first()?;
    let user = case.seen.user.as_deref().and_then(|user| case.link.part_of(user)).map(|part| part.compile.abi());
    let provider = case.link.parts.iter().find(|part| part.input == twin.input).map(|part| part.compile.abi());
    // A name with no mark is the old ABI's beside a tagged one, and libstdc++'s beside libc++'s.
    let unmarked = |other: Option<Abi>, flags: Option<Abi>| match (other, flags) {
        (Some(Abi::Cxx11), Some(Abi::Libcxx)) => Abi::Libcxx,
        (Some(Abi::Cxx11), _) => Abi::Old,
        _ => Abi::Cxx11,
    };
    let provider = provider.or(twin.needs_libcxx.then_some(Abi::Libcxx));
    let library = file_name(twin.path.to_str()?);
    Some(Mismatch {
        user: (case.user(), case.symbol.abi.unwrap_or_else(|| unmarked(twin.symbol.abi, user))),
        provider: (format!("`{library}`"), twin.symbol.abi.unwrap_or_else(|| unmarked(case.symbol.abi, provider))),
        is_prebuilt: case.link.inputs.get(twin.input).is_none_or(|input| !input.is_built_here),
        is_proved: true,
        proof: format!(
            "`{}` is undefined, and `{}` defines its twin in the other spelling: `{}`",
            case.symbol.short(),
            case.evidence.shown(&twin.path),
            twin.symbol.printed
        ),
    })
}

fn by_flags(case: &Case) -> Option<Mismatch> {
    let compiled = || case.seen.user.as_deref().and_then(|user| case.link.part_of(user)).map(|part| part.compile.abi());
    let user = case.symbol.abi.or_else(compiled)?;
    let is_odd = |abi: Abi| abi != user && !(case.seen.reporter == Reporter::Apple && abi == Abi::Cxx11);
    let definitions = case.source_definitions();
    let provider = match definitions.first() {
        Some(definition) => case.part_with(definition).filter(|_| !definition.is_template && !definition.is_inline),
        // A macro or a generated file may hold the definition.
        None if case.symbol.abi.is_some()
            && case.declarations.iter().all(|found| !found.is_definition)
            && !case.symbol.is_sycl() =>
        {
            case.link.parts.iter().find(|part| is_odd(part.compile.abi()) && paths::extension(&part.source) != "c")
        }
        None => None,
    };
    let provider = provider.filter(|part| is_odd(part.compile.abi()) && case.symbol.owner() != "std")?;
    let is_proved = !provider.compile.is_inferred && !definitions.is_empty();
    let defines = if definitions.is_empty() { "likely defines" } else { "defines" };
    let source = file_name(&provider.source);
    let witness = if provider.compile.is_inferred { "the build script" } else { "its compile command" };
    Some(Mismatch {
        user: (case.user(), user),
        provider: (format!("`{source}`"), provider.compile.abi()),
        is_prebuilt: false,
        is_proved,
        proof: format!(
            "`{}` is undefined; `{source}` {defines} it, and {witness} gives it {}",
            case.symbol.short(),
            provider.compile.abi().describe()
        ),
    })
}

/// With no binary to read: only names that hold strings are missing, in a spelling that is unusual on this system.
fn by_spelling(case: &Case) -> Option<Mismatch> {
    let (symbol, abi, is_apple) = (case.symbol, case.symbol.abi?, case.seen.reporter == Reporter::Apple);
    let linked = case.link.command.as_ref().map(|command| command.abi());
    let is_standard = symbol.owner() == "std";
    let provider = match abi {
        Abi::Cxx11 if is_apple || is_standard && linked == Some(Abi::Libcxx) => Abi::Libcxx,
        Abi::Cxx11 if symbol.is_sycl() && is_computecpp(case) => Abi::Old,
        // Someone who gave the macro to cmake knew of an old-ABI library.
        Abi::Cxx11 if !is_standard && !symbol.is_sycl() && super::macros::asks_for_old_abi(case.evidence) => Abi::Old,
        Abi::Libcxx if !(is_apple || is_standard && linked == Some(Abi::Libcxx)) => Abi::Cxx11,
        Abi::Old if !is_standard => Abi::Cxx11,
        _ => return None,
    };
    let name = if is_standard {
        "the link".into()
    } else {
        let is_unread = |input: &&crate::toolchain::evidence::Input| !input.is_built_here && input.path.is_none();
        let candidates: Vec<_> = case.link.inputs.iter().filter(is_unread).collect();
        let has_library =
            case.link.command.as_ref().is_none_or(|command| command.is_partial()) || !candidates.is_empty();
        let release = || case.evidence.compiler_installation(case.link.command.as_deref(), case.job);
        let has_both_abis =
            symbol.is_sycl() && abi == Abi::Old && release().is_some_and(|found| found.release.year >= 2025);
        let is_missing = case.siblings().any(|other| other.abi.is_none() && other.parameters.is_some());
        let is_own = case.declarations.iter().any(|declaration| declaration.is_definition);
        let can_provide = has_library || symbol.is_sycl() || case.seen.reporter == Reporter::Loader;
        (can_provide && !has_both_abis && !is_missing && !is_own && !super::libraries::lacks_known_owner(case))
            .then_some(())?;
        match candidates.as_slice() {
            _ if symbol.is_sycl() => if is_computecpp(case) { "the ComputeCpp runtime" } else { "`libsycl`" }.into(),
            [only] => format!("`{}`", file_name(&only.word)),
            _ => "a library".to_owned(),
        }
    };
    let test = if is_standard {
        String::new()
    } else {
        format!("; `nm -DC LIBRARY | grep {}` would prove it, by showing the other spelling", symbol.fragment())
    };
    Some(Mismatch {
        user: (case.user(), abi),
        provider: (name, provider),
        is_prebuilt: true,
        is_proved: false,
        proof: format!("`{}` is undefined in the spelling of {}{test}", symbol.short(), abi.describe()),
    })
}

fn is_computecpp(case: &Case) -> bool {
    case.evidence.uses_computecpp() || case.all.iter().any(|symbol| symbol.leaf() == "create_program_for_kernel_impl")
}

pub fn finding(evidence: &Evidence, link: &Link, mismatch: &Mismatch) -> Finding {
    let Mismatch { user: (user, user_abi), provider: (provider, provider_abi), .. } = mismatch;
    let is_stdlib = [user_abi, provider_abi].contains(&&Abi::Libcxx);
    let describe = |abi: &Abi| if is_stdlib && *abi != Abi::Libcxx { "libstdc++" } else { abi.describe() };
    let likely = if mismatch.is_proved { "" } else { "likely " };
    let message = format!(
        "{user} is compiled for {}, but {provider} {likely}uses {}",
        describe(user_abi),
        describe(provider_abi)
    );
    let rule = if is_stdlib { &CXX_STDLIB_MISMATCH } else { &CXX11_ABI_MISMATCH };
    let finding = Finding::new(rule, link.location(), message).note(None, &mismatch.proof);
    if is_stdlib { with_stdlib_cure(evidence, link, finding) } else { with_abi_cure(evidence, link, mismatch, finding) }
}

fn with_stdlib_cure(evidence: &Evidence, link: &Link, mut finding: Finding) -> Finding {
    let Some(flag) = written_flag(evidence, link, |text| text == "-stdlib=libc++") else {
        let compilers = evidence
            .script()
            .statements
            .iter()
            .filter(|statement| statement.name.contains("CXX") && !statement.name.contains("FLAGS"));
        let odd =
            compilers.flat_map(|statement| &statement.words).find(|word| file_name(&word.text).starts_with("g++"));
        finding.location = odd.map(|word| word.location.clone()).or(finding.location);
        return finding
            .help("build every part with one compiler and one standard library; on Linux, libsycl uses libstdc++");
    };
    finding.location = Some(flag.location.clone());
    let help =
        "drop `-stdlib=libc++`, so that every part uses libstdc++ as libsycl does; or else build all parts with it";
    finding.help(help).fix(evidence.script().remove(&flag.location, "remove `-stdlib=libc++`"))
}

fn with_abi_cure(evidence: &Evidence, link: &Link, mismatch: &Mismatch, mut finding: Finding) -> Finding {
    let (script, old) = (evidence.script(), format!("{ABI_MACRO}=0"));
    let provider = &mismatch.provider.0;
    if mismatch.is_prebuilt && mismatch.provider.1 == Abi::Old {
        let setting = if script.is_cmake {
            format!("put `{}` before the targets", script.definition(&old))
        } else {
            format!("compile every source with `-D{old}`")
        };
        let limit = if evidence.uses_computecpp() { "" } else { " (with SYCL, that needs DPC++ 2025 or later)" };
        let finding = finding.help(format!("use a C++11-ABI build of {provider}, or {setting}{limit}"));
        let Some(flag) = written_flag(evidence, link, |text| text.ends_with(&format!("{ABI_MACRO}=1"))) else {
            return finding.fix(script.define_everywhere(&old));
        };
        let edit = Edit::replace(flag.location.clone(), flag.location.text().replace("=1", "=0"));
        let fix = flag.location.text().ends_with("=1").then(|| Fix::new("select the old ABI", Safety::Unsafe, [edit]));
        return Finding { location: Some(flag.location.clone()), ..finding.fix(fix) };
    }
    let alternative = match provider.contains("libsycl") {
        true => {
            "and use C++11-ABI builds of the other libraries, or move to DPC++ 2025 or later, whose libsycl takes both ABIs"
        }
        false if mismatch.is_prebuilt => "and use C++11-ABI builds of all libraries",
        false if script.is_cmake => "or make it `PUBLIC`, so that all that is linked together has one ABI",
        false => "or give it to every source, so that all that is linked together has one ABI",
    };
    if let Some(flag) = written_flag(evidence, link, |text| text.contains(ABI_MACRO) && !text.ends_with("=1")) {
        finding.location = Some(flag.location.clone());
        return finding
            .help(format!("remove `{old}` {alternative}"))
            .fix(script.remove(&flag.location, format!("remove `{old}`")));
    }
    if let Some(location) = brought_by_torch(evidence, link) {
        finding.location = Some(location);
        let finding = finding.note(
            None,
            format!("a pre-C++11-ABI Torch package adds `-D{old}`, through `TORCH_CXX_FLAGS` and its targets"),
        );
        let or_newer = if provider.contains("libsycl") {
            ", or move to DPC++ 2025 or later, whose libsycl takes both ABIs"
        } else {
            ""
        };
        return finding.help(format!("use the cxx11-ABI build of libtorch{or_newer}"));
    }
    let files = evidence
        .project_files()
        .iter()
        .filter(|file| crate::analysis::is_source_file(file) || paths::extension(&file.to_string_lossy()) == "py");
    let is_setting =
        |line: &str| (line.starts_with('#') && line.contains("define ") || line.contains("-D")) && line.contains('0');
    finding.location = evidence.mention(ABI_MACRO, files.take(2000), is_setting).or(finding.location);
    match mismatch.user.0.contains(".so") || mismatch.user.0.contains(".a`") {
        true if mismatch.user.1 == Abi::Old => {
            finding.help(format!("use a C++11-ABI build of {}, or rebuild it without `{old}`", mismatch.user.0))
        }
        _ => finding.help(format!("compile without `{old}` {alternative}")),
    }
}

/// The flag as it reaches this link's targets, or else anywhere in the script.
fn written_flag<'a>(evidence: &'a Evidence, link: &Link<'a>, is_wanted: impl Fn(&str) -> bool) -> Option<&'a Word> {
    let script = evidence.script();
    let targets = link.target.map(|target| script.closure(target)).unwrap_or_default();
    let reaching = targets.into_iter().flat_map(|target| target.compile_words().chain(target.link.words.iter()));
    let is_setting = |statement: &&crate::toolchain::script::Statement| {
        !matches!(&*statement.name, "message" | "if" | "elseif" | "option")
    };
    let anywhere = script.statements.iter().filter(is_setting).flat_map(|statement| &statement.words);
    reaching.chain(anywhere).find(|word| is_wanted(&word.text))
}

fn brought_by_torch(evidence: &Evidence, link: &Link) -> Option<Location> {
    let flags = written_flag(evidence, link, |text| text.contains("TORCH_CXX_FLAGS"));
    let library = || written_flag(evidence, link, |text| text.contains("TORCH_LIBRARIES") || text == "-ltorch");
    flags
        .or_else(library)
        .map(|word| word.location.clone())
        .or_else(|| Some(evidence.script().package("Torch")?.location.clone()))
}

pub fn msvc(evidence: &Evidence) -> Option<Finding> {
    let mismatches = evidence
        .symptoms(|symptom| if let Symptom::MsvcMismatch { key, sides } = symptom { Some((key, sides)) } else { None });
    let ((key, [(one, one_value), (other, other_value)]), seen) =
        *mismatches.iter().find(|((key, _), _)| *key == "RuntimeLibrary").or(mismatches.first())?;
    let describe = |value: &str| match value.split_once('_') {
        Some((flag, _)) => format!("`/{flag}`"),
        None => format!("`{key}={value}`"),
    };
    let message = match one_value.is_empty() || one.is_empty() {
        true => format!("the linked objects disagree on `{key}`"),
        false => format!(
            "`{}` is compiled with {}, but `{}` with {}",
            user_name(one),
            describe(one_value),
            user_name(other),
            describe(other_value)
        ),
    };
    let (script, link) = (evidence.script(), evidence.link(evidence.job(seen), None));
    let flags = |runtime: &'static str| {
        script.written_words().filter(move |word| matches!(word.text.strip_prefix(['/', '-']), Some(flag) if flag.trim_end_matches('d') == runtime))
    };
    let property = script.written_words().find(|word| word.text.ends_with("MSVC_RUNTIME_LIBRARY"));
    let level = || {
        script
            .written_words()
            .find(|word| word.text.contains("_ITERATOR_DEBUG_LEVEL") || word.text.contains("_HAS_ITERATOR_DEBUGGING"))
    };
    let setting = property.or_else(|| flags("MT").next()).or_else(level).or_else(|| flags("MD").next());
    let library = || {
        [one, other]
            .into_iter()
            .find_map(|object| link.written(container(object)).filter(|_| container(object) != object))
    };
    let location = setting.or_else(library).map(|word| word.location.clone()).or(link.location());
    let cure = match setting {
        Some(word) => format!("remove this `{}`, so that every target uses", word.text),
        None => "build every object and library in one configuration, with".into(),
    };
    let finding = Finding::new(&MSVC_RUNTIME_MISMATCH, location, message).note(None, &seen.line);
    Some(
        finding
            .help(format!("{cure} the DLL runtime: SYCL needs `/MD` in a release build and `/MDd` in a debug build")),
    )
}
