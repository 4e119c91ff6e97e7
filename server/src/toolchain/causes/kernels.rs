//! Kernels that the runtime cannot find: three causes print the same words.

use super::{device, fsycl, listed, offload};
use crate::finding::{Finding, Severity};
use crate::sycl::insight::Kernel;
use crate::toolchain::catalogue::{KERNEL_NOT_FOUND, NO_DEVICE_IMAGE};
use crate::toolchain::command::short_triple;
use crate::toolchain::evidence::{Evidence, Link, Part};
use crate::toolchain::log::{Job, Seen, Symptom};
use crate::toolchain::paths::{self, file_name};
use crate::toolchain::symbol::Symbol;

const BUNDLE: &str = "__CLANG_OFFLOAD_BUNDLE__sycl-";

pub fn explain(evidence: &Evidence) -> Vec<Finding> {
    let missing =
        evidence.symptoms(|symptom| if let Symptom::NoKernel { name } = symptom { Some(name.as_str()) } else { None });
    let no_image = evidence.symptoms(|symptom| (*symptom == Symptom::NoImage).then_some(()));
    let mut findings: Vec<Finding> =
        missing.iter().take(8).map(|(name, seen)| no_kernel(evidence, name, seen).note(None, &seen.line)).collect();
    findings.extend(
        no_image
            .first()
            .map(|(_, seen)| wrong_image(evidence, &evidence.link(evidence.job(seen), None)).note(None, &seen.line)),
    );
    if findings.is_empty() {
        findings.extend(targets_differ(evidence, None).map(|finding| finding.severity(Severity::Warning)));
        findings.extend(
            warned_sources(evidence)
                .into_iter()
                .take(8)
                .filter_map(|(source, job)| unflagged_source(evidence, source, job)),
        );
    }
    findings
}

fn no_kernel(evidence: &Evidence, name: &str, seen: &Seen<Symptom>) -> Finding {
    let job = evidence.job(seen);
    let link = evidence.link(job, None);
    let facts = evidence.device_facts(&link);
    let kernels = &facts.insight.kernels;
    let has_kernel = |part: &&Part| kernels.iter().any(|kernel| part.is_source(kernel.launch.path()));
    let at_compile = |source: &str| {
        let message = format!(
            "`{}` is compiled without `-fsycl`, so its kernels have no name and no device code",
            file_name(source)
        );
        fsycl::missing_at_compile(evidence, source, job, message)
    };
    if let Some(part) = link.parts.iter().filter(has_kernel).find(|part| fsycl::lacks_flag(&part.compile)) {
        return at_compile(&part.source);
    }
    if let Some(finding) =
        plain_link(evidence, &link, job).filter(|_| !name.is_empty()).or_else(|| targets_differ(evidence, Some(&link)))
    {
        return finding;
    }
    let hidden = kernels.iter().find(|kernel| kernel.hidden_from_device_pass);
    if let Some((source, _)) = warned_sources(evidence).first().filter(|_| hidden.is_none() && name.is_empty()) {
        return at_compile(source);
    }
    let is_specific = link.command.as_ref().is_some_and(|command| !command.sycl_targets().contains(&"spir64"));
    if hidden.is_none() && !name.is_empty() && is_specific {
        return wrong_image(evidence, &link);
    }
    not_compiled(name, hidden, kernels)
}

fn not_compiled(name: &str, hidden: Option<&Kernel>, kernels: &[Kernel]) -> Finding {
    if let Some(kernel) = hidden {
        let message = format!(
            "the host submits the kernel `{}`, which `__SYCL_DEVICE_ONLY__` hides from the device compiler",
            kernel.name
        );
        let help = "move the submission out of the `#if` block, so that both passes see the kernel";
        return Finding::new(&KERNEL_NOT_FOUND, kernel.launch.clone(), message).help(help);
    }
    let symbol = Symbol::parse(name);
    let words: Vec<&str> =
        symbol.key.split(|character| !crate::toolchain::symbol::is_name_character(character)).collect();
    let mentions = |name: &str| name.rsplit("::").next().is_some_and(|leaf| words.contains(&leaf));
    let kernel = kernels
        .iter()
        .find(|kernel| kernel.name != kernel.function && mentions(&kernel.name))
        .or_else(|| kernels.iter().find(|kernel| mentions(&kernel.function)));
    let (what, help) = match kernel
        .map(|kernel| kernel.name.clone())
        .or_else(|| (!name.is_empty()).then(|| Symbol { special: None, ..symbol.clone() }.short()))
    {
        Some(name) => (
            format!("the kernel `{name}`"),
            "link with `icpx -fsycl`, build all objects with one compiler, and let the host and device passes see the \
             same code",
        ),
        None => (
            "a kernel that has no name".into(),
            "compile its source with `-fsycl`, and keep its submission outside `__SYCL_DEVICE_ONLY__` conditions",
        ),
    };
    Finding::new(
        &KERNEL_NOT_FOUND,
        kernel.map(|kernel| kernel.launch.clone()),
        format!("the program holds no device code for {what}"),
    )
    .help(help)
}

/// A link by a plain driver with `-lsycl` succeeds, and drops the device code.
fn plain_link(evidence: &Evidence, link: &Link, job: &Job) -> Option<Finding> {
    let dropped = link
        .parts
        .iter()
        .find(|part| part.compile.has_fsycl() && fsycl::lacks_flag(&part.link))
        .map(|part| part.link.clone());
    let whole = link.command.clone().filter(|command| fsycl::lacks_flag(command) && link.position("-lsycl").is_some());
    let program = job.program.as_deref().and_then(|program| evidence.local(program, job.directory.as_deref()));
    let binaries = program.map(|path| evidence.binaries(&path)).unwrap_or_default();
    // `.tgtsym` survives a plain link, and `.tgtimg` is only made by a SYCL one.
    let is_bare = binaries.first().is_some_and(|elf| {
        elf.section_names().any(|name| name == ".tgtsym") && !elf.section_names().any(|name| name == ".tgtimg")
    });
    let plain =
        dropped.or(whole).or(link.command.clone().filter(|_| is_bare)).map(|command| evidence.link_of(command, job));
    let plain = plain.or_else(|| is_bare.then(Link::default))?;
    let message = format!(
        "{} is linked without `-fsycl`, which drops its device code, so the runtime finds no kernel",
        plain.name()
    );
    let finding = fsycl::missing_at_link(evidence, &plain, message);
    Some(if is_bare {
        finding.note(None, "the program has no `.tgtimg` section, which a SYCL link adds")
    } else {
        finding
    })
}

/// From the driver's warning, or with a link to look at, from its commands and the sections of its objects.
fn targets_differ(evidence: &Evidence, link: Option<&Link>) -> Option<Finding> {
    let warned = evidence.symptoms(|symptom| {
        if let Symptom::TargetsDiffer { expected, found } = symptom { Some((expected, found)) } else { None }
    });
    let own;
    let link = match (link, warned.first()) {
        (Some(link), _) => link,
        (None, seen) => {
            own = evidence.link(evidence.job(seen?.1), None);
            &own
        }
    };
    let (linked, compiled) = match warned.first() {
        Some(((expected, found), _)) => (listed([short_triple(expected)]), listed(found.split(',').map(short_triple))),
        None => {
            let linked =
                link.command.as_ref().filter(|command| command.has_fsycl() && !command.is_partial())?.sycl_targets();
            let by_flags = link.parts.iter().filter(|part| {
                part.compile.has_fsycl() && !part.compile.is_partial() && Some(&part.link) == link.command.as_ref()
            });
            let by_flags =
                by_flags.map(|part| part.compile.sycl_targets().into_iter().map(str::to_owned).collect::<Vec<_>>());
            let objects = link
                .inputs
                .iter()
                .filter(|input| !paths::is_shared_library(&input.word))
                .filter_map(|input| input.path.as_ref());
            let by_sections = objects.map(|path| {
                let binaries = evidence.binaries(path);
                let sections = binaries.iter().flat_map(|elf| elf.section_names());
                sections.filter_map(|name| Some(short_triple(name.strip_prefix(BUNDLE)?).to_owned())).collect()
            });
            let is_served = |compiled: &String| linked.iter().any(|linked| family(linked) == family(compiled));
            let compiled =
                by_flags.chain(by_sections).find(|compiled| !compiled.is_empty() && !compiled.iter().any(is_served))?;
            (listed(&linked), listed(compiled))
        }
    };
    let message =
        format!("the objects of {} hold device code for {compiled}, but the link asks for {linked}", link.name());
    let help = "use the same `-fsycl-targets` when compiling and when linking, and include one that the device can \
                run, such as `spir64`";
    Some(Finding::new(&NO_DEVICE_IMAGE, offload::targets_line(evidence, link), message).help(help))
}

/// The triple behind an alias such as `intel_gpu_pvc`.
fn family(target: &str) -> &str {
    let families =
        [("intel_gpu", "spir64_gen"), ("spir64_gen", "spir64_gen"), ("nvidia_gpu", "nvptx64"), ("amd_gpu", "amdgcn")];
    families
        .into_iter()
        .find(|(start, _)| target.starts_with(start))
        .map_or_else(|| target.split('-').next().unwrap_or(target), |(_, triple)| triple)
}

fn wrong_image(evidence: &Evidence, link: &Link) -> Finding {
    let targets = link.command.as_ref().and_then(|command| {
        ["--offload-arch=", "--cuda-gpu-arch=", "-fsycl-targets=", "--acpp-targets="]
            .into_iter()
            .find_map(|flag| command.values(flag).last())
    });
    let message = match targets {
        Some(targets) => {
            format!("{} holds device code for `{targets}` only, which this device cannot run", link.name())
        }
        None => format!("{} holds no device code that this device can run", link.name()),
    };
    // `sycl-ls` ends an NVIDIA GPU's name with its compute capability.
    let capability = evidence.log.devices.iter().filter(|line| line.contains("cuda")).find_map(|line| {
        let (major, minor) = line.rsplit_once(" [")?.0.rsplit(' ').next()?.split_once('.')?;
        Some(format!("{}{}", major.parse::<u8>().ok()?, minor.parse::<u8>().ok()?))
    });
    let help = match capability {
        Some(capability) => format!("build for this GPU's architecture: `-fsycl-targets=nvidia_gpu_sm_{capability}`"),
        None => "add this device's back end and architecture to `-fsycl-targets`, `--offload-arch` or `ACPP_TARGETS`, \
                 when compiling and when linking"
            .into(),
    };
    let architecture = evidence
        .script()
        .written_words()
        .find(|word| word.text.contains("--offload-arch") || word.text.contains("--cuda-gpu-arch"));
    let location = architecture.map(|word| word.location.clone()).or_else(|| offload::targets_line(evidence, link));
    device::with_devices(evidence, Finding::new(&NO_DEVICE_IMAGE, location, message).help(help))
}

/// The sources about which `sycl.hpp` warned that `-fsycl` is missing.
fn warned_sources<'a>(evidence: &Evidence<'a>) -> Vec<(&'a str, &'a Job)> {
    let warnings = evidence.log.diagnostics.iter().filter(|seen| is_fsycl_warning(&seen.what.text));
    warnings
        .map(|seen| {
            (seen.what.included_from.last().map_or("a source", |place| place.file.as_str()), evidence.job(seen))
        })
        .collect()
}

pub fn is_fsycl_warning(text: &str) -> bool {
    text.contains("sycl.hpp> without -fsycl")
}

/// Host-only code may do without the flag, so the warning alone needs a kernel to be a fault.
fn unflagged_source(evidence: &Evidence, source: &str, job: &Job) -> Option<Finding> {
    let facts = evidence.device_facts_of(vec![evidence.source(source, job)?]);
    let kernel = facts.insight.kernels.first()?;
    let message = format!("`{}` is compiled without `-fsycl`, so its kernels have no device code", file_name(source));
    Some(
        fsycl::missing_at_compile(evidence, source, job, message)
            .note(kernel.launch.clone(), "this kernel will not be found at run time"),
    )
}
