//! Libraries that a link lacks or cannot find.

use super::owners::{INTEL_RUNTIME, Owner, STANDARD_LIBRARY, known_owner, mark};
use super::undefined::{Case, Cause};
use super::{grouped, releases};
use crate::finding::{Edit, Finding, Fix, Safety};
use crate::toolchain::catalogue::MISSING_LIBRARY;
use crate::toolchain::command::Program;
use crate::toolchain::doctor::runtime::year_of;
use crate::toolchain::evidence::{Evidence, container};
use crate::toolchain::log::Symptom;
use crate::toolchain::paths::{self, file_name, library_name};
use crate::toolchain::symbol::Symbol;

pub fn missing(case: &Case) -> Option<Cause> {
    let (evidence, link, symbol) = (case.evidence, case.link, case.symbol.short());
    let dependencies = evidence.symptoms(|symptom| match symptom {
        Symptom::DependencyNotFound { name, needed_by } if Some(needed_by) == case.seen.user.as_ref() => Some(name),
        _ => None,
    });
    if let Some((name, _)) = dependencies.first() {
        let user = case.seen.user.as_deref()?;
        let location = link.written(user).map(|word| word.location.clone()).or(link.location());
        let finding = Finding::new(
            &MISSING_LIBRARY,
            location,
            format!("the linker cannot find `{name}`, which `{}` needs", file_name(user)),
        );
        let help = format!("load the environment that has `{name}`, or name its directory with `-Wl,-rpath-link,DIR`");
        return Some(Cause::keyed(*name, finding.note(None, format!("`{symbol}` is undefined without it")).help(help)));
    }
    let script = evidence.script();
    if let Some(library) = &case.seen.defined_in {
        let own = script.target(library).filter(|_| script.is_cmake).map(|target| target.name.clone());
        let finding = unlinked_library(
            case,
            &format!("`{}`", file_name(library)),
            &own.unwrap_or_else(|| format!("-l{}", library_name(library))),
        );
        return Some(Cause::keyed(
            format!("{}{library}", link.name()),
            finding.note(None, "another library uses it, which does not make it part of this link"),
        ));
    }
    let definitions = case.source_definitions();
    let is_linked =
        definitions.iter().any(|definition| case.part_with(definition).is_some()) || case.exact_definition().is_some();
    let in_library =
        definitions.iter().filter(|definition| !is_linked && !definition.is_template).find_map(|definition| {
            let has_it = |target: &&crate::toolchain::script::Target| {
                target.is_library() && target.units.iter().any(|unit| unit.source == definition.location.path())
            };
            Some((
                script.targets.iter().find(has_it).filter(|target| link.position(&target.output).is_none())?,
                definition,
            ))
        });
    if let Some((library, definition)) = in_library {
        let name = if script.is_cmake { &library.name } else { &library.output };
        let finding = unlinked_library(case, &format!("`{name}`"), name);
        return Some(Cause::keyed(
            format!("{}{name}", link.name()),
            finding.note(definition.location.clone(), format!("it is defined here, in `{name}`")),
        ));
    }
    if let Some(owner) = known_owner(case).filter(|owner| mark(link, owner).is_none() && !is_linked) {
        return by_owner(case, owner);
    }
    let path = nearby_library(case).filter(|_| !is_linked)?;
    let name = script.target(&path).filter(|_| script.is_cmake).map_or(path.clone(), |target| target.name.clone());
    Some(Cause::keyed(
        format!("{}{name}", link.name()),
        unlinked_library(case, &format!("`{}`", file_name(&path)), &name).note(None, format!("`{path}` defines it")),
    ))
}

fn by_owner(case: &Case, owner: &Owner) -> Option<Cause> {
    let is_sure = case.link.command.as_ref().is_some_and(|command| command.program().is_some() || command.is_inferred);
    let lacks_all = case.all.iter().any(|symbol| {
        symbol.name.starts_with("__gxx_") || symbol.name.starts_with("operator ") || symbol.name == "std::cout"
    });
    // One odd function of the standard library is a matter of versions.
    if owner.title == STANDARD_LIBRARY && !lacks_all && !case.link.real_command().is_some_and(|_| is_sure) {
        return None;
    }
    let script = case.evidence.script();
    let flags = match owner.flags {
        "-fopenmp" if case.symbol.name.starts_with("__kmpc") => "-qopenmp",
        flags => flags,
    };
    let mut finding = unlinked_library(case, owner.title, flags);
    let driver = match owner.title {
        INTEL_RUNTIME => Some("`icpx`"),
        STANDARD_LIBRARY => Some("a C++ driver such as `g++` or `icpx`"),
        _ => None,
    };
    if let Some(driver) = driver {
        finding = finding.help(format!("link with {driver}, or add `{flags}`")).fix(None);
    } else if let Some(((package, imported), target)) = owner.cmake.zip(user_target(case)).filter(|_| script.is_cmake) {
        let find = script.package(package).is_none().then(|| format!("find_package({package} REQUIRED)"));
        let lines: Vec<String> = find.into_iter().chain([script.linking(target, imported)]).collect();
        let is_found_later = script.package(package).is_some_and(|found| found.location > target.link.location);
        let fix = script.add_after(&target.link.location, &lines).filter(|_| !is_found_later);
        finding = finding.help(format!("add `{}`, or link with `{flags}`", lines.join("` and `"))).fix(fix);
    }
    Some(Cause::keyed(format!("{}{}", case.link.name(), owner.title), finding))
}

/// The target whose code needs the symbol: a static library of the project, or else what is linked.
fn user_target<'a>(case: &Case<'a>) -> Option<&'a crate::toolchain::script::Target> {
    let script = case.evidence.script();
    let library = case.seen.user.as_deref().map(container).filter(|user| script.is_cmake && !paths::is_object(user));
    library.and_then(|library| script.target(library)).or(case.link.target)
}

fn unlinked_library(case: &Case, title: &str, word: &str) -> Finding {
    let (script, target) = (case.evidence.script(), user_target(case));
    let likely = if case.link.command.is_some() || case.seen.defined_in.is_some() { "" } else { "likely " };
    let name = target.map_or_else(
        || if case.user_is_shared_library() && case.link.command.is_none() { case.user() } else { case.link.name() },
        |target| format!("`{}`", target.name),
    );
    let message = format!("{name} is {likely}not linked to {title}, where `{}` is defined", case.symbol.short());
    let finding = Finding::new(&MISSING_LIBRARY, target.map(|target| target.link.location.clone()), message);
    match target {
        Some(target) if script.is_cmake => {
            let line = script.linking(target, word);
            finding.help(format!("add `{line}`")).fix(script.add_after(&target.link.location, &[line]))
        }
        _ => {
            let fix =
                target.filter(|_| word.starts_with('-')).and_then(|target| script.append(&target.link.location, word));
            finding.help(format!("add `{word}` at the end of the link command")).fix(fix)
        }
    }
}

/// A library in the build folder or on the link's search path that has the symbol, and is not linked.
fn nearby_library(case: &Case) -> Option<String> {
    const MAX_LIBRARIES: usize = 40;
    let (evidence, command) = (case.evidence, case.link.command.as_deref()?);
    let listed = command.values("-L").filter_map(|folder| evidence.local(folder, command.directory.as_deref()));
    let beside = case.link.inputs.iter().filter_map(|input| Some(input.path.as_ref()?.parent()?.to_owned()));
    let folders: std::collections::BTreeSet<_> = listed
        .chain(beside)
        .chain(evidence.build_dir.map(Into::into))
        .filter(|folder| folder.starts_with(evidence.root))
        .collect();
    let files = folders
        .iter()
        .flat_map(|folder| evidence.sysroot.names(folder).into_iter().map(move |name| (folder.join(&name), name)));
    let libraries = files.filter(|(_, name)| {
        (paths::is_archive(name) || paths::is_shared_library(name)) && case.link.position(name).is_none()
    });
    let has_it = |symbol: &Symbol| symbol.abi == case.symbol.abi;
    let mut candidates = libraries.take(MAX_LIBRARIES).map(|(path, _)| path);
    candidates
        .find(|path| evidence.definitions_in(path, 0, case.symbol).iter().any(|found| has_it(&found.symbol)))
        .map(|path| evidence.shown(&path))
}

/// Libraries that are named and not found.
pub fn not_found(evidence: &Evidence) -> Vec<Finding> {
    let symptoms = evidence
        .symptoms(|symptom| if let Symptom::LibraryNotFound { name } = symptom { Some(name.as_str()) } else { None });
    // The libraries of one package go missing together.
    let families = grouped(symptoms, |(name, _)| {
        library_name(name).split('_').next().filter(|family| matches!(*family, "mkl" | "boost")).unwrap_or(name)
    });
    let explain = |same: Vec<(&str, &crate::toolchain::log::Seen<Symptom>)>| {
        let (name, seen) = same[0];
        let (script, link, stem) = (evidence.script(), evidence.link(evidence.job(seen), None), library_name(name));
        let written =
            link.written(name).or_else(|| script.written_words().find(|word| library_name(&word.text) == stem));
        let names = super::listed(same.iter().map(|(name, _)| name));
        let finding = Finding::new(
            &MISSING_LIBRARY,
            written.map(|word| word.location.clone()).or(link.location()),
            format!("the linker cannot find {names}"),
        );
        let libraries = script.targets.iter().filter(|target| target.is_library());
        let distance = |other: &str| strsim::damerau_levenshtein(&other.to_lowercase(), &stem.to_lowercase());
        let nearest = libraries.filter(|_| stem.len() < 100).min_by_key(|target| distance(&target.name));
        match nearest.filter(|target| target.name != stem && distance(&target.name) <= 1 + stem.len() / 5).zip(written)
        {
            Some((target, word)) => {
                let edit = Edit::replace(word.location.clone(), word.location.text().replace(stem, &target.name));
                let fix = word
                    .location
                    .text()
                    .contains(stem)
                    .then(|| Fix::new(format!("write `{}`", target.name), Safety::Unsafe, [edit]));
                let finding = Finding {
                    message: format!("{}: `{stem}` is neither a target nor a library", finding.message),
                    ..finding
                };
                finding
                    .note(target.link.location.clone(), format!("the target is called `{}`", target.name))
                    .help(format!("change `{stem}` to `{}`", target.name))
                    .fix(fix)
            }
            None if stem.starts_with("mkl_")
                || stem.starts_with("sycl")
                || matches!(stem, "tbb" | "svml" | "irc" | "imf" | "iomp5" | "dnnl") =>
            {
                finding.help(
                    "load the oneAPI environment (`source /opt/intel/oneapi/setvars.sh`), and check that this \
                     component is installed",
                )
            }
            None => finding
                .help("correct the name, install the library's development package, or give its directory with `-L`"),
        }
    };
    let mut findings: Vec<Finding> = families.into_iter().take(50).map(explain).collect();
    findings.extend(foreign_dependency(evidence));
    findings
}

/// The linker only warns of a dependency that is missing, when it needs no symbol from it.
fn foreign_dependency(evidence: &Evidence) -> Option<Finding> {
    let has_errors =
        evidence.log.symptoms.iter().any(|seen| matches!(seen.what, Symptom::Undefined(_) | Symptom::NotLoaded { .. }));
    let needed = evidence.symptoms(|symptom| match symptom {
        Symptom::DependencyNotFound { name, needed_by } if !has_errors => Some((year_of(name)?, name, needed_by)),
        _ => None,
    });
    let ((year, name, needed_by), seen) = *needed.first()?;
    let (job, link) = (evidence.job(seen), evidence.link(evidence.job(seen), None));
    let in_use = evidence.compiler_installation(link.command.as_deref(), job).map(|installation| installation.release);
    let is_sycl_link =
        link.command.as_ref().is_none_or(|command| command.has_fsycl() || command.program() == Some(Program::Intel));
    in_use.map_or(is_sycl_link, |release| release.year != year).then_some(())?;
    let finding = releases::mismatch(&format!("`{}`", file_name(needed_by)), Some(year.to_string()), in_use, true);
    let finding = finding.note(None, format!("it needs `{name}`, which the linker does not find"));
    Some(Finding { location: link.written(needed_by).map(|word| word.location.clone()), ..finding })
}
