//! Undefined symbols that no toolchain or library accounts for: the slips that are made in the sources.

use super::undefined::{Case, Cause};
use crate::analysis::Declaration;
use crate::finding::{Edit, Finding, Fix, Safety};
use crate::source::Location;
use crate::toolchain::catalogue::UNDEFINED_REFERENCE;
use crate::toolchain::command::Abi;
use crate::toolchain::evidence::{Fit, fit};
use crate::toolchain::log::Reporter;
use crate::toolchain::paths::{self, file_name};
use crate::toolchain::symbol::Symbol;

pub fn explain(case: &Case) -> Cause {
    let causes =
        [virtual_function, defined_out_of_reach, linkage, near_miss, other_scope, lacking_in_library, never_defined];
    causes.iter().find_map(|cause| cause(case)).unwrap_or_else(|| unknown(case))
}

fn finding(location: impl Into<Option<Location>>, message: String) -> Finding {
    Finding::new(&UNDEFINED_REFERENCE, location, message)
}

fn file_of(declaration: &Declaration) -> String {
    file_name(&declaration.location.path().to_string_lossy()).into()
}

/// The declaration that the caller saw.
fn declaration<'a>(case: &'a Case) -> Option<&'a Declaration> {
    let declared = case
        .declarations
        .iter()
        .rev()
        .filter(|declared| !declared.is_definition && fit(declared, case.symbol) != Fit::Different);
    declared.max_by_key(|declared| fit(declared, case.symbol))
}

fn reference(case: &Case) -> Option<Location> {
    case.evidence.locate(case.seen.source.as_ref()?, case.job)
}

/// The project defines it, in a way or a place that this link cannot use.
fn defined_out_of_reach(case: &Case) -> Option<Cause> {
    let definitions = case.source_definitions();
    let (definition, symbol) = (*definitions.first()?, case.symbol.short());
    let (file, at) = (file_of(definition), definition.location.clone());
    let is_source = paths::is_translation_unit(&file);
    let found = if definition.is_template && is_source {
        finding(
            at,
            format!(
                "the template `{}` is defined in `{file}`, where its users cannot instantiate it as `{symbol}`",
                case.symbol.name
            ),
        )
        .help("move the definition into the header, or instantiate it explicitly in this file")
    } else if is_source && (definition.is_inline || definition.is_static && case.symbol.owner().is_empty()) {
        let keyword = if definition.is_inline { "inline" } else { "static" };
        finding(at, format!("`{symbol}` is defined `{keyword}` in `{file}`, so no other file can use it"))
            .help(format!("remove `{keyword}`"))
    } else if !is_source {
        finding(at, format!("`{symbol}` is defined in `{file}`, which {} does not include", case.user()))
            .help("include this file where the function is used")
    } else if case.part_with(definition).is_none() && !case.link.parts.is_empty() {
        let (script, shown) = (case.evidence.script(), case.evidence.shown(definition.location.path()));
        let fix = case.link.target.and_then(|target| script.add_source(target, definition.location.path()));
        finding(
            case.link.location(),
            format!("`{shown}` defines `{symbol}`, but is not among the sources of {}", case.link.name()),
        )
        .note(at, "it is defined here")
        .help(format!("add `{shown}` to the sources of {}", case.link.name()))
        .fix(fix)
    } else {
        let is_shared = case
            .part_with(definition)
            .is_some_and(|part| part.link.has("-shared") || part.link.output().is_some_and(paths::is_shared_library));
        let is_hidden = is_shared
            && (case.seen.reporter == Reporter::Msvc
                || case.part_with(definition).is_some_and(|part| part.compile.has("-fvisibility=hidden")));
        let (what, help) = match (is_hidden, case.link.parts.is_empty()) {
            (true, _) => (
                "its library does not export it",
                "export it, with `__attribute__((visibility(\"default\")))` or `__declspec(dllexport)`",
            ),
            (false, true) => {
                ("that file is likely not part of this link", "add that file, or its library, to the link")
            }
            (false, false) => (
                "what was linked does not hold it",
                "rebuild from clean, and check that no `#if` leaves the definition out",
            ),
        };
        finding(at, format!("`{symbol}` is defined in `{file}`, but {what}")).help(help)
    };
    Some(Cause::keyed(file, found))
}

/// One side has C's linkage and the other has C++'s.
fn linkage(case: &Case) -> Option<Cause> {
    let (symbol, leaf) = (case.symbol, case.symbol.leaf());
    let is_c = |declared: &&Declaration| declared.is_extern_c || paths::extension(&file_of(declared)) == "c";
    let everywhere = case.evidence.declarations_of(leaf);
    let mut definitions = everywhere.iter().filter(|declared| declared.is_definition && declared.parameters.is_some());
    if symbol.parameters.is_none() {
        let definition = definitions.find(|declared| !is_c(declared) && declared.qualified_name == symbol.name)?;
        let message = format!("`{leaf}` is used as a C function, but is defined with C++ linkage");
        let help = "mark the definition `extern \"C\"`, or include the header that declares it so";
        return Some(Cause::keyed(file_of(definition), finding(definition.location.clone(), message).help(help)));
    }
    let definition = definitions.find(is_c);
    let plain = Symbol::parse(leaf);
    let mut paths = case.link.inputs.iter().filter_map(|input| input.path.as_ref());
    let binary = paths
        .find(|path| !case.evidence.definitions_in(path, 0, &plain).is_empty())
        .filter(|_| symbol.owner().is_empty());
    let definer = definition.map(file_of).or_else(|| Some(file_name(binary?.to_str()?).into()))?;
    let declared = declaration(case);
    let message = format!(
        "`{leaf}` is defined as a C function in `{definer}`, but is declared without `extern \"C\"`, so C++ asks for \
         a mangled name"
    );
    let mut found = finding(declared.map(|declared| declared.location.clone()).or_else(|| reference(case)), message);
    found = definition
        .into_iter()
        .fold(found, |found, definition| found.note(definition.location.clone(), "the C definition"));
    // C may include the header too.
    let guarded = "#ifdef __cplusplus\nextern \"C\"\n#endif\n";
    let fix = declared.filter(|declared| !declared.is_extern_c).map(|declared| {
        let text = if paths::is_translation_unit(&file_of(declared)) { "extern \"C\" " } else { guarded };
        Fix::new("declare it `extern \"C\"`", Safety::Unsafe, [Edit::before(&declared.start, text)])
    });
    let help = "wrap the declaration in `extern \"C\" { … }` when it is compiled as C++";
    Some(Cause::keyed(definer, found.help(help).fix(fix.filter(|_| case.all.len() == 1))))
}

/// The same name is defined with other parameters or qualifiers, which no declaration asks for.
fn near_miss(case: &Case) -> Option<Cause> {
    let is_declared = |definition: &Declaration| {
        let is_twin = |other: &&Declaration| {
            other.parameters.as_ref().map(|list| list.concat().replace(' ', ""))
                == definition.parameters.as_ref().map(|list| list.concat().replace(' ', ""))
                && other.is_const_member == definition.is_const_member
        };
        case.declarations.iter().filter(is_twin).any(|other| !other.is_definition)
    };
    let candidates = case
        .declarations
        .iter()
        .filter(|found| found.is_definition && paths::is_translation_unit(&file_of(found)) && !is_declared(found));
    let count = |found: &Declaration| found.parameters.as_ref().map_or(0, Vec::len);
    let wanted = case.symbol.parameters.as_ref()?.len();
    let definition = candidates.min_by_key(|found| (case.part_with(found).is_none(), count(found).abs_diff(wanted)))?;
    let message = format!(
        "`{}` is called, but this defines `{}`, which is another function",
        case.symbol.short(),
        signature(definition)
    );
    let found = finding(definition.location.clone(), message);
    Some(Cause::at_its_place(match declaration(case) {
        Some(declared) => found
            .note(declared.location.clone(), "the declaration that callers see")
            .help(format!("make the definition match: `{}`", signature(declared))),
        None => found.help("give the definition and the declaration the same parameters and qualifiers"),
    }))
}

fn signature(declaration: &Declaration) -> String {
    let parameters = declaration.parameters.as_ref().map(|list| format!("({})", list.join(", "))).unwrap_or_default();
    format!("{}{parameters}{}", declaration.qualified_name, if declaration.is_const_member { " const" } else { "" })
}

/// The definition has lost its class or its namespace.
fn other_scope(case: &Case) -> Option<Cause> {
    let declared = declaration(case).filter(|_| case.symbol.parameters.is_some())?;
    let everywhere = case.evidence.declarations_of(case.symbol.leaf());
    let is_stray = |found: &&Declaration| {
        let is_declared =
            everywhere.iter().any(|other| !other.is_definition && other.qualified_name == found.qualified_name);
        let is_related = case.symbol.name.ends_with(&format!("::{}", found.qualified_name))
            || found.qualified_name.ends_with(&format!("::{}", case.symbol.name));
        let has_same_parameters = found.parameters.as_ref().map(Vec::len) == declared.parameters.as_ref().map(Vec::len);
        found.is_definition && !is_declared && is_related && has_same_parameters && case.part_with(found).is_some()
    };
    let definition = everywhere.iter().find(is_stray)?;
    let message =
        format!("`{}` is called, but this defines `{}`, in another scope", case.symbol.name, definition.qualified_name);
    let found = finding(definition.location.clone(), message)
        .note(declared.location.clone(), "the declaration that callers see");
    Some(Cause::at_its_place(found.help(format!("define it as `{}`", case.symbol.name))))
}

/// A class's table of virtual functions goes with the first of them that is not inline.
fn virtual_function(case: &Case) -> Option<Cause> {
    case.symbol.special?;
    let class = &case.symbol.name;
    let is_member =
        |symbol: &&Symbol| symbol.name.strip_prefix(class.as_str()).is_some_and(|rest| rest.starts_with("::"));
    if let Some(member) = case.all.iter().find(is_member) {
        let declarations = case.evidence.declarations(member);
        return Some(explain(&Case { symbol: member, definitions: Vec::new(), declarations, ..*case }));
    }
    let members = case.evidence.members(class);
    let is_defined = |declared: &&Declaration| {
        members.iter().find(|other| other.is_definition && other.qualified_name == declared.qualified_name)
    };
    let virtuals: Vec<&Declaration> =
        members.iter().filter(|declared| declared.is_virtual && !declared.is_definition).collect();
    let message = |why: &str| format!("`{}` is undefined, as {why}", case.symbol.short());
    let found = match virtuals.iter().find(|declared| is_defined(declared).is_none()) {
        Some(declared) => finding(
            declared.location.clone(),
            message(&format!("the virtual function `{}` is never defined", declared.qualified_name)),
        ),
        None => {
            if let Some(definition) = virtuals.first().and_then(is_defined) {
                let member = Symbol::parse(&signature(definition));
                return defined_out_of_reach(&Case {
                    symbol: &member,
                    definitions: Vec::new(),
                    declarations: vec![definition.clone()],
                    ..*case
                });
            }
            finding(
                reference(case).or(case.link.location()),
                message("the first virtual function of the class that is not inline has no definition in this link"),
            )
        }
    };
    Some(Cause::keyed(
        class,
        found.help(
            "define every virtual function of the class, or mark it `= 0` or `= default`, and link the file that \
             defines them",
        ),
    ))
}

/// A prebuilt library has others of its namespace, in the same ABI.
fn lacking_in_library(case: &Case) -> Option<Cause> {
    let owner = Some(case.symbol.owner()).filter(|owner| !owner.is_empty() && *owner != "std")?;
    let mangled = format!("{}{owner}", owner.len());
    let prebuilt = case.link.inputs.iter().filter(|input| !input.is_built_here);
    let (input, names) = prebuilt
        .filter_map(|input| {
            let binaries = case.evidence.binaries(input.path.as_ref()?);
            let own = binaries
                .iter()
                .flat_map(|elf| elf.defined())
                .filter(|symbol| !symbol.is_weak && symbol.name.contains(&mangled));
            let names: Vec<Symbol> = own
                .take(2000)
                .map(|symbol| Symbol::parse(symbol.name))
                .filter(|symbol| symbol.owner() == owner)
                .collect();
            Some((input, names)).filter(|(_, names)| !names.is_empty())
        })
        .next()?;
    let library = file_name(input.path.as_ref()?.to_str()?);
    let location = case.link.written(&input.word).map(|word| word.location.clone()).or(case.link.location());
    let found = finding(
        location,
        format!("`{library}` has no `{}` in any ABI, so it does not match the header", case.symbol.short()),
    );
    let other = names.iter().find(|symbol| symbol.name == case.symbol.name).or(names.first())?;
    let found = found.note(None, format!("it does define `{}`", other.short()));
    Some(Cause::keyed(library, found.help("use the version of the library that the header belongs to")))
}

fn never_defined(case: &Case) -> Option<Cause> {
    let declared = declaration(case)?;
    let symbol = case.symbol.short();
    let found = if declared.parameters.is_none() && declared.is_static {
        finding(declared.location.clone(), format!("the static member `{symbol}` is declared, but never defined"))
            .help("declare it `inline static`, or define it in one source file")
    } else if let Some(library) = case
        .link
        .inputs
        .iter()
        .find(|input| !input.is_built_here && input.path.is_none() && !input.word.starts_with("-l"))
    {
        let library = file_name(&library.word);
        with_abi_doubt(
            case,
            finding(
                declared.location.clone(),
                format!("`{symbol}` is declared, but neither the project nor `{library}` defines it"),
            ),
        )
        .help("use the version of the library that the header belongs to, or define it")
    } else {
        finding(declared.location.clone(), format!("`{symbol}` is declared, but never defined"))
            .help("define it in a source of this target, or link the library that has it")
    };
    let found = reference(case).into_iter().fold(found, |found, at| found.note(at, "it is used here"));
    Some(Cause::keyed(file_of(declared), found))
}

fn unknown(case: &Case) -> Cause {
    let (symbol, location) = (case.symbol.short(), reference(case).or(case.link.location()));
    let found = match case.seen.reporter {
        Reporter::Loader => {
            finding(None, format!("{} needs `{symbol}`, and no library that is loaded defines it", case.user())).help(
                "load the version of the library that it was built against, or rebuild it against the one that is \
                 installed",
            )
        }
        _ if case.symbol.name == "main" => finding(location, format!("{} has no `main`", case.link.name()))
            .help("add the source that defines `main`, or build a library or an object (`-c`)"),
        _ => finding(location, format!("{} needs `{symbol}`, and nothing that is linked defines it", case.user()))
            .help(
                "add the source or the library that defines it to the link, in the version that the headers belong to",
            ),
    };
    Cause::keyed(case.link.name(), with_abi_doubt(case, found))
}

/// `std::__cxx11` is only how strings are spelt, so it proves nothing without the library.
fn with_abi_doubt(case: &Case, found: Finding) -> Finding {
    if case.symbol.abi != Some(Abi::Cxx11) || case.siblings().any(|symbol| symbol.abi.is_none()) {
        return found;
    }
    let test = format!("nm -DC LIBRARY | grep {}", case.symbol.fragment());
    found.note(
        None,
        format!("if `{test}` shows it with plain `std::string`, the library uses the old ABI: see cxx11-abi-mismatch"),
    )
}
