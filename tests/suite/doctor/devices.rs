//! Drivers, device nodes and filters.

use super::*;

const NO_DEVICE: &str = "error no-device";
const LOST_DEVICE: &str = "warning no-device";

fn selecting(value: &str) -> String {
    setvars(&format!("ONEAPI_DEVICE_SELECTOR='{value}'"))
}

#[test]
fn the_first_break_on_the_way_to_an_intel_gpu_is_named() {
    let machine = Machine::new(TOOLKIT);
    machine.change("pci 0000:02:00.0 0x1a03 0x2000 0x030000 ast card1; pci 0000:05:00.0 0x10de 0x2684 0x030200");
    machine.is_healthy(&setvars("SYCL_DEVICE_FILTER=gpu ZE_AFFINITY_MASK=7 CUDA_VISIBLE_DEVICES="), APP);
    machine.change("intel_gpu").examine(SETVARS, APP).finds(LOST_DEVICE, &["libze_loader.so.1"]);
    machine.is_healthy(&selecting("opencl:cpu"), APP);
    machine.is_healthy(&selecting("!*:gpu"), APP);
    machine.is_healthy(&selecting("opencl:0"), APP);
    machine.change("level_zero_loader").examine(SETVARS, APP).finds(LOST_DEVICE, &["libze_intel_gpu.so.1"]);
    machine
        .examine(&selecting("level_zero:gpu"), APP)
        .finds(NO_DEVICE, &["libze_intel_gpu.so.1", "ONEAPI_DEVICE_SELECTOR"]);
    machine.change("level_zero_driver").is_healthy(SETVARS, APP);
    machine.is_healthy(&selecting("opencl:*"), APP);
    machine.is_healthy(&setvars("unset OCL_ICD_FILENAMES"), APP);
    machine
        .examine(&setvars("ZE_ENABLE_ALT_DRIVERS=/gone.so"), APP)
        .finds(LOST_DEVICE, &["ZE_ENABLE_ALT_DRIVERS"])
        .is_cured();
    machine.change("mv root$SYSTEM/libze_intel_gpu{,_legacy1}.so.1").is_healthy(SETVARS, APP);
    machine.change("mv root$SYSTEM/libigdgmm.so.12 root/");
    machine.examine(SETVARS, APP).finds("warning runtime-library-not-found", &["libigdgmm.so.12"]);
}

#[test]
fn one_route_to_a_gpu_is_enough() {
    let machine = Machine::new(&format!("{TOOLKIT}; intel_gpu; level_zero_driver; opencl_gpu_driver"));
    machine.is_healthy(SETVARS, APP);
    machine.examine(&selecting("level_zero:*"), APP).finds(NO_DEVICE, &["libze_loader.so.1"]);
    machine.change("level_zero_loader; rm root/etc/OpenCL/vendors/*; rm root$ONEAPI/tbb/*/lib/*");
    machine.examine(SETVARS, APP).finds("warning runtime-library-not-found", &["CPU", "libtbb.so.12"]);
    machine.change("rm root$ONEAPI/compiler/2025.3/lib/libintelocl*").is_healthy(SETVARS, APP);
    machine.change("rm root$ONEAPI/compiler/2025.3/lib/libur_adapter_level*");
    machine.examine(SETVARS, APP).finds("error runtime-library-not-found", &["libur_adapter_level_zero.so.0"]);
}

#[test]
fn a_level_zero_loader_that_an_adapter_links_may_be_missing_or_old() {
    let machine = Machine::new(
        r#"base_system; toolkit_2025_1; level_zero_driver; intel_gpu; elf /app needs=libsycl.so.8
           elf $SYSTEM/libze_loader.so.1 soname=libze_loader.so.1 defines='zeInit zeDeviceGetRootDevice'
           adapter $ONEAPI/compiler/2025.1/lib level_zero 0.11.10 2025.1.0.1 'libze_loader.so.1 libumf.so.0' \
             'zeInit zeDeviceGetRootDevice' runpath="#,
    );
    machine.is_healthy(SETVARS_2025_1, "/app");
    machine.change("elf $SYSTEM/libze_loader.so.1 soname=libze_loader.so.1 defines=zeInit");
    machine.examine(SETVARS_2025_1, "/app").finds(NO_DEVICE, &["zeDeviceGetRootDevice", "libze_loader.so.1"]);
    machine.change("rm root$SYSTEM/libze_loader.so.1");
    machine.examine(SETVARS_2025_1, "/app").finds(NO_DEVICE, &["libze_loader.so.1", "not installed"]);
}

#[test]
fn a_gpu_needs_its_node() {
    let machine =
        Machine::new(&format!("{TOOLKIT}; intel_gpu; level_zero_loader; level_zero_driver; rm -r root/dev/dri"));
    let without_cpu = setvars("unset OCL_ICD_FILENAMES");
    machine.examine(SETVARS, APP).finds(LOST_DEVICE, &["/dev/dri/renderD128"]);
    machine.change("put /.dockerenv").is_healthy(SETVARS, APP);
    assert!(machine.run(SETVARS, APP).stdout.contains("hint[no-device]: this container lacks /dev/dri/renderD128"));
    machine.examine(&without_cpu, APP).finds(NO_DEVICE, &["--device /dev/dri"]);
    machine.examine(&selecting("*:gpu"), APP).finds(NO_DEVICE, &["--device /dev/dri"]);
    machine.change("rm -r root/.dockerenv root/sys/class root/sys/devices/*/0000:03:00.0/{driver,drm}");
    machine.examine(SETVARS, APP).finds(LOST_DEVICE, &["no kernel driver", "newer kernel"]);
    machine.change("mkdir root/sys/bus/pci/drivers/vfio-pci; link /sys/devices/pci0000:00/0000:03:00.0/driver /sys/bus/pci/drivers/vfio-pci");
    machine.is_healthy(SETVARS, APP);

    machine.change("rm -r root/sys").is_healthy(&without_cpu, APP);
    machine
        .change("put /proc/sys/kernel/osrelease 5.15.167.4-microsoft-standard-WSL2; put /.dockerenv")
        .is_healthy(SETVARS, APP);
    machine.examine(&without_cpu, APP).finds(NO_DEVICE, &["/dev/dxg", "/usr/lib/wsl"]);
    machine.change("nodes dxg; mkdir -p root/usr/lib/wsl/lib").is_healthy(&without_cpu, APP);
    machine.change("rm root$SYSTEM/libigdgmm.so.12").is_healthy(SETVARS, APP);
    machine.examine(&without_cpu, APP).finds("error runtime-library-not-found", &["libigdgmm.so.12"]);
}

#[test]
fn other_vendors_count_only_with_their_back_end_and_their_card() {
    let machine = Machine::new(&format!(
        "{TOOLKIT}
         elf /usr/local/cuda/lib64/stubs/libcuda.so.1 soname=libcuda.so.1; elf /opt/rocm-6.2/lib/libamdhip64.so.6 soname=libamdhip64.so.6
         adapter {LIB_2025_3} cuda 0.12.0 $R2025_3 'libcuda.so.1 libumf.so.1' '' runpath=
         adapter {LIB_2025_3} hip 0.12.0 $R2025_3 'libamdhip64.so.6 libumf.so.1' '' runpath="
    ));
    let with_stubs = setvars("LD_LIBRARY_PATH+=:/usr/local/cuda/lib64/stubs");
    machine.is_healthy(SETVARS, APP);
    machine.change("pci 0000:04:00.0 0x10de 0x2684 0x030000 nvidia card1 renderD129; nodes nvidiactl");
    machine.examine(SETVARS, APP).finds(LOST_DEVICE, &["libcuda.so.1"]);
    machine.examine(&with_stubs, APP).finds(LOST_DEVICE, &["libcuda.so.1", "stubs"]);
    machine.change("elf $SYSTEM/libcuda.so.1 soname=libcuda.so.1").is_healthy(SETVARS, APP);
    machine.examine(&with_stubs, APP).finds("warning shadowed-runtime", &["stubs"]).is_cured();
    machine.change("rm root/dev/nvidiactl; put /run/.containerenv").is_healthy(SETVARS, APP);
    machine.examine(&selecting("cuda:*"), APP).finds(NO_DEVICE, &["/dev/nvidiactl", "--gpus all"]);

    machine.change("pci 0000:06:00.0 0x1002 0x744c 0x030000 amdgpu card2 renderD130; nodes dri/renderD130 kfd");
    machine.examine(SETVARS, APP).finds("warning runtime-library-not-found", &["/opt/rocm-6.2/lib"]).is_cured();
    machine.change("rm root/dev/kfd");
    machine
        .examine(&format!("{} LD_LIBRARY_PATH+=:/opt/rocm-6.2/lib", selecting("hip:*")), APP)
        .finds(NO_DEVICE, &["--device /dev/kfd"]);
}

#[test]
fn a_filter_is_at_fault_only_when_it_throws_or_leaves_nothing() {
    let machine = Machine::new(&format!(
        "{TOOLKIT}; put /etc/OpenCL/vendors/cpu.icd {LIB_2025_3}/libintelocl.so; put /etc/OpenCL/vendors/a.icd /gone.so"
    ));
    for (value, mention) in [
        ("gpu", "*:gpu"),
        ("", "empty"),
        ("opencl:cpu:0", "opencl:cpu`"),
        ("\"*:cpu\"", "quotes"),
        ("level_zero:gpu", "CPU"),
    ] {
        machine.examine(&selecting(value), APP).finds(NO_DEVICE, &["ONEAPI_DEVICE_SELECTOR", mention]).is_cured();
    }
    for value in ["OpenCL:CPU", "cuda:*;*:cpu", "!level_zero:*", "opencl:7"] {
        machine.is_healthy(&selecting(value), APP);
    }
    machine
        .examine("ONEAPI_DEVICE_SELECTOR=cpu", APP)
        .finds("error runtime-library-not-found, error no-device", &["*:cpu"])
        .is_cured();

    let forcing = |adapter: &str| setvars(&format!("UR_ADAPTERS_FORCE_LOAD={LIB_2025_3}/libur_adapter_{adapter}.so.0"));
    machine.examine(&forcing("level_zero"), APP).finds(NO_DEVICE, &["UR_ADAPTERS_FORCE_LOAD"]).is_cured();
    let elsewhere = setvars("unset OCL_ICD_FILENAMES; OCL_ICD_VENDORS=/empty");
    machine.examine(&elsewhere, APP).finds(NO_DEVICE, &["OCL_ICD_VENDORS", "CPU"]).is_cured();
    machine.change("intel_gpu; level_zero_loader; level_zero_driver");
    for shell in [forcing("opencl"), forcing("level_zero"), elsewhere] {
        machine.is_healthy(&shell, APP);
    }
}

#[test]
fn adaptivecpp_has_its_own_back_ends_and_its_own_mask() {
    let machine = Machine::new(
        "base_system; intel_gpu; elf /acpp/lib/libacpp-rt.so soname=libacpp-rt.so; elf /app needs=libacpp-rt.so runpath=/acpp/lib
         elf $SYSTEM/libomp.so.5 soname=libomp.so.5; elf /stub/libcuda.so.1 soname=libcuda.so.1
         elf /acpp/lib/hipSYCL/librt-backend-omp.so soname=librt-backend-omp.so needs=libomp.so.5
         elf /acpp/lib/hipSYCL/librt-backend-cuda.so soname=librt-backend-cuda.so needs=libcuda.so.1",
    );
    machine.is_healthy("ONEAPI_DEVICE_SELECTOR=gpu ACPP_VISIBILITY_MASK=cuda", "/app");
    machine.change("pci 0000:04:00.0 0x10de 0x2684 0x030000 nvidia; nodes nvidiactl");
    machine.examine("", "/app").finds(LOST_DEVICE, &["libcuda.so.1"]);
    machine.is_healthy("ACPP_VISIBILITY_MASK=omp", "/app");
    machine.change("rm root$SYSTEM/libomp.so.5");
    machine.examine("ACPP_VISIBILITY_MASK=omp", "/app").finds("error runtime-library-not-found", &["libomp.so.5"]);
    machine.change("rm -r root/acpp/lib/hipSYCL");
    machine.examine("", "/app").finds("error runtime-library-not-found", &["librt-backend-omp.so"]);
}
