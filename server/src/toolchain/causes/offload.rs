//! Device targets whose tools are missing, and ComputeCpp's remark about intrinsics.

use crate::finding::Finding;
use crate::source::Location;
use crate::toolchain::catalogue::{ILLEGAL_SPIR_INTRINSIC, MISSING_OFFLOAD_TOOL};
use crate::toolchain::evidence::{Evidence, Link};
use crate::toolchain::log::{OffloadTool, Symptom};

pub fn explain(evidence: &Evidence) -> impl Iterator<Item = Finding> {
    missing_tool(evidence).into_iter().chain(intrinsic(evidence))
}

fn missing_tool(evidence: &Evidence) -> Option<Finding> {
    let missing =
        evidence.symptoms(|symptom| if let Symptom::OffloadToolMissing(tool) = symptom { Some(tool) } else { None });
    let (tool, seen) = *missing.first()?;
    let (message, help) = match tool {
        OffloadTool::Ocloc => (
            "ahead-of-time compilation for Intel GPUs needs `ocloc`, which is not installed or not on PATH".into(),
            "install ocloc (the package `intel-ocloc`), or drop the `spir64_gen` or `intel_gpu_*` target and let the \
             driver compile at run time",
        ),
        OffloadTool::CpuCompiler => (
            "ahead-of-time compilation for CPUs needs `opencl-aot`, which is not installed or not on PATH".into(),
            "load the oneAPI environment and install the OpenCL CPU runtime, or drop the `spir64_x86_64` target",
        ),
        OffloadTool::Libdevice { architecture } => (
            format!(
                "compiling for NVIDIA's `{architecture}` needs libdevice from the CUDA toolkit, which is not found"
            ),
            "install the CUDA toolkit and name it with `--cuda-path=DIR`, or drop the NVIDIA target",
        ),
        OffloadTool::Cuda => (
            "compiling for NVIDIA GPUs needs the CUDA toolkit, which is not found".into(),
            "install the CUDA toolkit and name it with `--cuda-path=DIR`, or drop the NVIDIA target",
        ),
        OffloadTool::RocmDeviceLibrary => (
            "compiling for AMD GPUs needs ROCm's device libraries, which are not found".into(),
            "install them and name them with `--rocm-path=DIR` or `--rocm-device-lib-path=DIR`, or drop the AMD target",
        ),
        OffloadTool::AmdArchitecture => (
            "the AMD target needs the architecture of the GPU, and none is given".into(),
            "add `-Xsycl-target-backend=amdgcn-amd-amdhsa --offload-arch=gfxNNN`, with the name that `rocminfo` \
             prints, or drop the target",
        ),
        OffloadTool::GpuDevice => (
            "`ocloc` is given no GPU that it knows to compile for".into(),
            "name one that `ocloc compile --help` lists, as in `-Xs \"-device pvc\"`; update ocloc for a newer GPU, \
             or drop the target",
        ),
    };
    let link = evidence.link(evidence.job(seen), None);
    Some(Finding::new(&MISSING_OFFLOAD_TOOL, targets_line(evidence, &link), message).note(None, &seen.line).help(help))
}

/// Where the script chooses the device targets.
pub fn targets_line(evidence: &Evidence, link: &Link) -> Option<Location> {
    let own = link.target.into_iter().flat_map(|target| target.compile_words().chain(target.link.words.iter()));
    let mut words = own.chain(evidence.script().written_words());
    let marks = [
        "-fsycl-targets",
        "--offload-arch",
        "--cuda-gpu-arch",
        "ACPP_TARGETS",
        "HIPSYCL_TARGETS",
        "--acpp-targets",
        "--hipsycl-targets",
    ];
    words
        .find(|word| marks.iter().any(|mark| word.text.contains(mark)))
        .map(|word| word.location.clone())
        .or(link.location())
}

fn intrinsic(evidence: &Evidence) -> Option<Finding> {
    let generated = evidence.symptoms(|symptom| {
        if let Symptom::Intrinsic { name, function } = symptom { Some((name, function)) } else { None }
    });
    let ((name, function), _) = generated.first()?;
    let message = format!(
        "ComputeCpp generated `{name}` in `{function}`, which SPIR does not allow; it does not break the host link"
    );
    let help = "if the driver rejects the kernel, give the device compiler `-ffp-contract=off`, so that `a * b + c` \
                is not fused";
    Some(Finding::new(&ILLEGAL_SPIR_INTRINSIC, None, message).help(help))
}
