//! Parts of one program that disagree on the C++ library: libstdc++'s two ABIs, and libc++.

use super::undefined::{Case, Cause};
use crate::toolchain::command::Abi;
use crate::toolchain::evidence::Part;
use crate::toolchain::log::Reporter;
use crate::toolchain::paths::{self, file_name};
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
    let finding = super::abi_cures::finding(case.evidence, case.link, &mismatch);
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
    let user = case.symbol.abi.or_else(|| by_siblings(case)).or_else(compiled)?;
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

    let abi = symbol.abi.or_else(|| by_siblings(case)).filter(|_| symbol.abi.is_some() || symbol.owner() != "std")?;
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

/// A function that only returns a string has no mark in the old ABI, so it goes with the others of its library.
fn by_siblings(case: &Case) -> Option<Abi> {
    case.siblings().filter_map(|other| other.abi).find(|&abi| abi != Abi::Cxx11)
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

pub fn is_real_gcc(driver: &str) -> bool {
    file_name(driver).contains("g++-") && !driver.contains("clang")
}

fn is_computecpp(case: &Case) -> bool {
    case.evidence.uses_computecpp() || case.all.iter().any(|symbol| symbol.leaf() == "create_program_for_kernel_impl")
}
