//! SYCL compiler drivers and their offload tools, run-time exceptions, JIT logs and back-traces.

use super::reader::{Hit, Reader, Signature, first_word, last_field, quoted};
use super::{OffloadTool, Symptom};

/// These may be printed in the shape of a compiler's diagnostic, and are not one.
pub const TOOLS: &[Signature] = &[
    ("unrecognized command-line option ", fsycl_rejected),
    ("unrecognized command line option ", fsycl_rejected),
    ("error: unknown argument", fsycl_rejected),
    ("error: unsupported option ", fsycl_rejected),
    ("ignoring unknown option ", fsycl_rejected),
    ("Unknown option ", fsycl_rejected),
    ("ocloc tool could not be found", |reader, hit| missing(reader, hit, OffloadTool::Ocloc)),
    ("opencl-aot tool could not be found", |reader, hit| missing(reader, hit, OffloadTool::CpuCompiler)),
    ("gen compiler command failed", |reader, hit| after_missing_tool(reader, hit, OffloadTool::Ocloc)),
    ("x86_64 compiler command failed", |reader, hit| after_missing_tool(reader, hit, OffloadTool::CpuCompiler)),
    ("cannot find libdevice for ", |reader, hit| {
        missing(reader, hit, OffloadTool::Libdevice { architecture: first_word(hit.after).into() })
    }),
    ("cannot find CUDA installation", |reader, hit| missing(reader, hit, OffloadTool::Cuda)),
    ("cannot find ROCm device library", |reader, hit| missing(reader, hit, OffloadTool::RocmDeviceLibrary)),
    ("missing AMDGPU architecture", |reader, hit| missing(reader, hit, OffloadTool::AmdArchitecture)),
    ("Could not determine device target", |reader, hit| missing(reader, hit, OffloadTool::GpuDevice)),
    ("Error: Device name missing", |reader, hit| missing(reader, hit, OffloadTool::GpuDevice)),
    ("Undefined function ", |reader, hit| {
        let (symbol, _) = hit.after.split_once(" found in ")?;
        reader.record(Symptom::DeviceSymbol { symbol: Some(symbol.into()), is_fatal: false }, hit.line)
    }),
    ("Unresolved extern function ", |reader, hit| device_symbol(reader, hit, quoted(hit.after))),
    ("linked binaries do not contain expected ", |reader, hit| {
        let found = hit.after.split_once("found targets: ").map_or("", |(_, found)| quoted(found));
        reader.record(Symptom::TargetsDiffer { expected: quoted(hit.after).into(), found: found.into() }, hit.line)
    }),
    ("Double type is not supported on this platform", fp64),
    ("FP64 data type is not supported", fp64),
    ("double type is not supported on this platform", fp64),
    ("CC0035]: Intrinsic ", |reader, hit| {
        let function = hit.after.split_once(" in function ").map_or("", |(_, rest)| first_word(rest));
        reader.log.mentions_computecpp = true;
        reader.record(Symptom::Intrinsic { name: first_word(hit.after).into(), function: function.into() }, hit.line)
    }),
];

pub const SIGNATURES: &[Signature] = &[
    ("Symbols not found: [", |reader, hit| {
        let symbols = hit.after.split(']').next()?.split(',').map(str::trim).filter(|symbol| !symbol.is_empty());
        symbols.take(64).for_each(|symbol| _ = device_symbol(reader, hit, symbol));
        Some(())
    }),
    ("Unresolved Symbol <", |reader, hit| device_symbol(reader, hit, hit.after.split('>').next()?)),
    ("nresolved external symbol ", |reader, hit| {
        // Intel's GPU driver, as opposed to MSVC's linker.
        hit.after.contains(" at offset ").then(|| device_symbol(reader, hit, first_word(hit.after)))?
    }),
    ("unimplemented function(s) used:", |reader, hit| unnamed_device_symbol(reader, hit)),
    ("Internal linker error", unnamed_device_symbol),
    ("ZE_RESULT_ERROR_INVALID_MODULE_UNLINKED", unnamed_device_symbol),
    ("amdgcn-link command failed", after_device_link),
    ("backend compiler failed build", after_device_link),
    ("nvlink error", |reader, hit| {
        device_symbol(reader, hit, quoted(hit.after.split_once("ndefined reference to ")?.1))
    }),
    ("No kernel named ", |reader, hit| {
        let (name, _) = hit.after.split_once("was found")?;
        reader.record(Symptom::NoKernel { name: name.trim().into() }, hit.line)
    }),
    ("No kernel found with the specified name", |reader, hit| {
        reader.record(Symptom::NoKernel { name: String::new() }, hit.line)
    }),
    ("CUDA_ERROR_NO_BINARY_FOR_GPU", no_image),
    ("no kernel image is available for execution", no_image),
    ("hipErrorNoBinaryForGpu", no_image),
    ("No kernel launcher is present for requested backend", no_image),
    ("Sub-group size ", |reader, hit| {
        let (size, _) = hit.after.split_once(" is not supported on the device")?;
        reader.record(Symptom::SubGroupSize(size.parse().ok()?), hit.line)
    }),
    ("Required aspect ", |reader, hit| {
        let (aspect, _) = hit.after.split_once(" is not supported")?;
        reader.record(Symptom::Aspect(aspect.into()), hit.line)
    }),
    ("No device of requested type", |reader, hit| {
        // `sycl-ls --verbose` tries every selector.
        (!hit.before.contains("_selector(")).then_some(())?;
        let kind = hit.after.split_once("device_type::").map_or("", |(_, kind)| first_word(kind));
        reader.record(Symptom::NoDevice { kind: kind.into() }, hit.line)
    }),
    ("No matching device", |reader, hit| {
        hit.before.contains("what()").then(|| reader.record(Symptom::NoDevice { kind: String::new() }, hit.line))?
    }),
    ("ONEAPI_DEVICE_SELECTOR", bad_selector),
    ("Incomplete selector!", bad_selector),
    ("alling back ", went_on),
    ("allback to ", went_on),
    ("Running on ", went_on),
    ("(Producer: ", |reader, hit| reader.record(Symptom::UnreadableBitcode, hit.line)),
    ("pi::loadOsLibrary", in_plugin_loading),
    ("pi::loadOsPluginLibrary", in_plugin_loading),
    ("ComputeCpp", |reader, _| {
        reader.log.mentions_computecpp = true;
        None
    }),
];

fn fsycl_rejected(reader: &mut Reader, hit: Hit) -> Option<()> {
    let option = quoted(hit.after.trim_start_matches(':'));
    // Of its relatives, a SYCL compiler may reject one that is misspelt or too new.
    matches!(option.split('=').next()?, "-fsycl" | "/fsycl" | "-fsycl-targets").then_some(())?;
    let compiler = last_field(hit.before.split(':').next()?).into();
    reader.record(Symptom::FsyclRejected { compiler }, hit.line)
}

fn missing(reader: &mut Reader, hit: Hit, tool: OffloadTool) -> Option<()> {
    reader.record(Symptom::OffloadToolMissing(tool), hit.line)
}

/// Older releases do not warn, and only `llvm-foreach` says that a file is missing.
fn after_missing_tool(reader: &mut Reader, hit: Hit, tool: OffloadTool) -> Option<()> {
    let previous = &reader.log.symptoms.last()?.line;
    previous.starts_with("llvm-foreach: No such file").then(|| missing(reader, hit, tool))?
}

fn device_symbol(reader: &mut Reader, hit: Hit, symbol: &str) -> Option<()> {
    reader.record(Symptom::DeviceSymbol { symbol: Some(symbol.into()), is_fatal: true }, hit.line)
}

fn unnamed_device_symbol(reader: &mut Reader, hit: Hit) -> Option<()> {
    reader.record(Symptom::DeviceSymbol { symbol: None, is_fatal: true }, hit.line)
}

/// Device linkers word their errors as the host's do, and only the line after them tells which it was.
fn after_device_link(reader: &mut Reader, _: Hit) -> Option<()> {
    let job = reader.log.jobs.len();
    for seen in reader.log.symptoms.iter_mut().rev().take_while(|seen| seen.job == job).take(1000) {
        if let Symptom::Undefined(undefined) = &seen.what {
            seen.what = Symptom::DeviceSymbol { symbol: Some(undefined.symbol.clone()), is_fatal: true };
        }
    }
    None
}

fn fp64(reader: &mut Reader, hit: Hit) -> Option<()> {
    (!hit.before.contains("arning")).then(|| reader.record(Symptom::Aspect("fp64".into()), hit.line))?
}

fn went_on(reader: &mut Reader, _: Hit) -> Option<()> {
    if matches!(reader.log.symptoms.last()?.what, Symptom::NoDevice { .. }) {
        reader.retract_what_was_handled();
    }
    None
}

fn no_image(reader: &mut Reader, hit: Hit) -> Option<()> {
    reader.record(Symptom::NoImage, hit.line)
}

fn bad_selector(reader: &mut Reader, hit: Hit) -> Option<()> {
    let is_complaint = ["what()", "parsing", "Incomplete selector"].iter().any(|word| hit.line.contains(word));
    is_complaint.then(|| reader.record(Symptom::BadSelector, hit.line))?
}

fn in_plugin_loading(reader: &mut Reader, hit: Hit) -> Option<()> {
    hit.line.starts_with(['#', '[']).then(|| reader.record(Symptom::CrashInPluginLoading, hit.line))?
}
