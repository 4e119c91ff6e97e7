//! Where a mismatch of ABIs or standard libraries comes from, and what ends it.

use super::abi::{Mismatch, is_real_gcc};
use crate::finding::{Edit, Finding, Fix, Safety};
use crate::source::Location;
use crate::toolchain::catalogue::{CXX_STDLIB_MISMATCH, CXX11_ABI_MISMATCH};
use crate::toolchain::command::{ABI_MACRO, Abi};
use crate::toolchain::evidence::{Evidence, Link};
use crate::toolchain::paths::{self, file_name};
use crate::toolchain::script::Word;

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
    if let Some((location, package, setting)) = brought_by_package(evidence, link) {
        finding.location = Some(location);
        let finding = finding.note(setting, format!("the package `{package}` gives its users `{old}`"));
        return finding.help(format!("use a C++11-ABI build of `{package}`, or old-ABI builds of all other libraries"));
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

/// The line that uses a package whose files set the macro, that package, and its own line.
fn brought_by_package<'a>(evidence: &'a Evidence, link: &Link<'a>) -> Option<(Location, &'a str, Location)> {
    let packages = evidence.script().statements.iter().filter(|statement| statement.name == "find_package");
    packages.take(50).find_map(|statement| {
        let name = statement.words.first()?.text.as_str();
        let folder = evidence.cache().get(&format!("{name}_DIR")).and_then(|folder| evidence.local(folder, None));
        let installed =
            folder.iter().flat_map(|folder| evidence.sysroot.names(folder).into_iter().map(|file| folder.join(file)));
        let is_its_own = |path: &std::path::PathBuf| {
            let file = file_name(path.to_str().unwrap_or_default()).to_lowercase();
            file.ends_with(".cmake") && file.contains(&name.to_lowercase())
        };
        let files: Vec<_> = installed
            .chain(evidence.project_files().iter().filter(|path| is_its_own(path)).cloned())
            .filter(is_its_own)
            .collect();
        let setting = evidence.mention(&format!("{ABI_MACRO}=0"), &files, |line| !line.starts_with('#'))?;
        let used = written_flag(evidence, link, |text| {
            text.contains(&format!("{name}::")) || text.contains(&format!("${{{name}_"))
        });
        Some((used.map_or(&statement.location, |word| &word.location).clone(), name, setting))
    })
}

fn brought_by_torch(evidence: &Evidence, link: &Link) -> Option<Location> {
    let flags = written_flag(evidence, link, |text| text.contains("TORCH_CXX_FLAGS"));
    let library = || written_flag(evidence, link, |text| text.contains("TORCH_LIBRARIES") || text == "-ltorch");
    flags
        .or_else(library)
        .map(|word| word.location.clone())
        .or_else(|| Some(evidence.script().package("Torch")?.location.clone()))
}
