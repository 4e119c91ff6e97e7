//! Parts of one program that disagree on the C++ library: libstdc++'s two ABIs, and libc++.

use super::undefined::{Case, Cause};
use crate::finding::{Edit, Finding, Fix, Safety};
use crate::source::Location;
use crate::toolchain::catalogue::{CXX_STDLIB_MISMATCH, CXX11_ABI_MISMATCH};
use crate::toolchain::command::{ABI_MACRO, Abi};
use crate::toolchain::evidence::{Evidence, Link, Part};
use crate::toolchain::log::Reporter;
use crate::toolchain::paths::{self, file_name};
use crate::toolchain::script::Word;
use crate::toolchain::symbol::Symbol;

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
    let mismatch =
        by_twin(case).or_else(|| by_listing(case)).or_else(|| by_flags(case)).or_else(|| by_spelling(case))?;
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
        is_prebuilt: case
            .link
            .inputs
            .get(twin.input)
            .map_or_else(|| case.evidence.script().target(library).is_none(), |input| !input.is_built_here),
        is_proved: true,
        proof: format!(
            "`{}` is undefined, and `{}` defines its twin in the other spelling: `{}`",
            case.symbol.short(),
            case.evidence.shown(&twin.path),
            twin.symbol.printed
        ),
    })
}

/// The output of `nm` may be in the log.
fn by_listing(case: &Case) -> Option<Mismatch> {
    let fragment = case.symbol.fragment();
    let listed = case.evidence.log.listed_symbols.iter().filter(|name| name.contains(&fragment));
    let like: Vec<Symbol> = listed.map(|name| Symbol::parse(name)).filter(|other| other.is_like(case.symbol)).collect();
    let twin = like.first().filter(|_| like.iter().all(|other| other.abi != case.symbol.abi))?;
    let unmarked = |other: Option<Abi>| if other == Some(Abi::Cxx11) { Abi::Old } else { Abi::Cxx11 };
    Some(Mismatch {
        user: (case.user(), case.symbol.abi.unwrap_or(unmarked(twin.abi))),
        provider: ("the library".into(), twin.abi.unwrap_or(unmarked(case.symbol.abi))),
        is_prebuilt: case.source_definitions().is_empty(),
        is_proved: true,
        proof: format!("`{}` is undefined, and `nm` lists its twin: `{}`", case.symbol.short(), twin.printed),
    })
}

fn by_flags(case: &Case) -> Option<Mismatch> {
    let compiled = || case.seen.user.as_deref().and_then(|user| case.link.part_of(user)).map(|part| abi_of(part, case));
    let user = case.symbol.abi.or_else(compiled)?;
    let is_odd = |abi: Abi| abi != user;
    let definitions = case.source_definitions();
    let provider = match definitions.first() {
        Some(definition) => case.part_with(definition).filter(|_| !definition.is_template && !definition.is_inline),
        // A macro or a generated file may hold the definition.
        None if case.symbol.abi.is_some()
            && case.declarations.iter().all(|found| !found.is_definition)
            && !case.symbol.is_sycl() =>
        {
            case.link.parts.iter().find(|part| is_odd(abi_of(part, case)) && paths::extension(&part.source) != "c")
        }
        None => None,
    };
    let provider = provider.filter(|part| is_odd(abi_of(part, case)) && case.symbol.owner() != "std")?;
    let is_proved = !provider.compile.is_inferred && !definitions.is_empty();
    let defines = if definitions.is_empty() { "likely defines" } else { "defines" };
    let source = file_name(&provider.source);
    let witness = if provider.compile.is_inferred { "the build script" } else { "its compile command" };
    Some(Mismatch {
        user: (case.user(), user),
        provider: (format!("`{source}`"), abi_of(provider, case)),
        is_prebuilt: false,
        is_proved,
        proof: format!(
            "`{}` is undefined; `{source}` {defines} it, and {witness} gives it {}",
            case.symbol.short(),
            abi_of(provider, case).describe()
        ),
    })
}

/// With no binary to read: only names that hold strings are missing, in a spelling that is unusual on this system.
fn by_spelling(case: &Case) -> Option<Mismatch> {
    let (symbol, is_apple) = (case.symbol, case.seen.reporter == Reporter::Apple);
    // A function that only returns a string has no mark in the old ABI, so it goes with the others of its library.
    let by_siblings = || case.siblings().filter_map(|other| other.abi).find(|&abi| abi != Abi::Cxx11);
    let abi = symbol.abi.or_else(by_siblings).filter(|_| symbol.abi.is_some() || symbol.owner() != "std")?;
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
        let is_missing = lacks_whole_library(case, abi);
        let is_own = case.declarations.iter().any(|declaration| declaration.is_definition);
        let can_provide = has_library || symbol.is_sycl() || case.seen.reporter == Reporter::Loader;
        (can_provide && !has_both_abis && !is_missing && !is_own && !super::owners::lacks_known_owner(case))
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

/// Whether names that no ABI could change are undefined too.
fn lacks_whole_library(case: &Case, abi: Abi) -> bool {
    let siblings = || case.siblings().filter(|other| other.parameters.is_some() || !other.owner().is_empty());
    let unmarked: Vec<_> = siblings().filter(|other| other.abi.is_none()).collect();
    let returns_nothing = |other: &&Symbol| {
        other.special.is_some() || other.name.rsplit("::").nth(1) == Some(other.leaf().trim_start_matches('~'))
    };
    let most = if abi == Abi::Cxx11 { 0 } else { siblings().count() / 2 };
    unmarked.len() > most || unmarked.iter().any(returns_nothing)
}

/// On macOS every compiler but GCC itself uses libc++, even the one that is called `g++`.
fn abi_of(part: &Part, case: &Case) -> Abi {
    let is_native = case.seen.reporter == Reporter::Apple && !is_real_gcc(part.compile.driver());
    if is_native && !part.compile.has("-stdlib=libstdc++") { Abi::Libcxx } else { part.compile.abi() }
}

fn is_real_gcc(driver: &str) -> bool {
    file_name(driver).contains("g++-") && !driver.contains("clang")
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
        let is_gcc = |text: &str| file_name(text).starts_with("g++");
        let odd = written_flag(evidence, link, is_real_gcc).or_else(|| written_flag(evidence, link, is_gcc));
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
            "and use C++11-ABI builds of the other libraries, or move to DPC++ 2025 or later, whose libsycl takes both \
             ABIs"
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
