//! Follows each back end through its loader and driver to a device.

use std::sync::Arc;

use super::back_ends::{self, BackEnd};
use super::cure::Change;
use super::fault::Fault;
use super::hardware::Device;
use super::libraries::{self, package_advice, picked};
use super::load::{self, Opened};
use super::places::is_stub;
use super::runtime::Runtime;
use super::selector::Selector;
use super::stack::Layer;
use super::{Launch, opencl};
use crate::finding::listed;
use crate::toolchain::catalogue::NO_DEVICE;
use crate::toolchain::loader::{Library, Problem, Process};

pub(super) const ALTERNATIVE_DRIVERS: &str = "ZE_ENABLE_ALT_DRIVERS";
const LEVEL_ZERO_LOADER: &str = "libze_loader.so.1";
const LEVEL_ZERO_DRIVERS: [&str; 2] = ["libze_intel_gpu.so.1", "libze_intel_gpu_legacy1.so.1"];
const CUDA_DRIVER: &str = "libcuda.so.1";

/// One way to one kind of device, whether or not the machine has such a device.
pub(super) struct Route {
    pub back_end: BackEnd,
    pub device: Device,
    /// Its driver is installed, so somebody means it to work.
    pub has_driver: bool,
    /// The first break.
    pub fault: Option<Fault>,
}

#[derive(Default)]
pub(super) struct Reach {
    pub routes: Vec<Route>,
    pub layers: Vec<Layer>,
    /// See [`back_ends::BackEnds::foreign`].
    pub foreign: Option<Fault>,
}

pub(super) fn reach(launch: Launch, process: &Process, runtime: &Runtime, selector: &Selector) -> Reach {
    let mut process = process.clone();
    let back_ends = back_ends::load(launch, &mut process, runtime, selector);
    let mut reach = Reach { foreign: back_ends.foreign, ..Reach::default() };
    for (back_end, opened) in &back_ends.opened {
        let direct =
            |device, has_driver| vec![Route { back_end: *back_end, device, has_driver, fault: opened.fault.clone() }];
        let is_loaded = opened.fault.is_none();
        let (routes, below) = match back_end {
            BackEnd::LevelZero => level_zero(launch, &mut process, opened),
            BackEnd::OpenCl => opencl::routes(launch, &mut process, runtime, opened),
            BackEnd::Cuda => cuda(launch, &process, opened),
            BackEnd::Hip => (direct(Device::AmdGpu, is_loaded), None),
            BackEnd::NativeCpu => (direct(Device::Cpu, is_loaded), None),
            BackEnd::Host => (direct(Device::Cpu, true), None),
            BackEnd::Offload => (direct(Device::Unknown, false), None),
        };
        reach.routes.extend(routes);
        let layer = Layer::of_back_end(launch, runtime, *back_end, opened);
        reach.layers.push(match back_end.is_idle(&launch.machine.hardware) {
            true => Layer { remark: Some("no such GPU here"), ..layer },
            false => layer.above(below),
        });
    }
    for route in reach.routes.iter_mut().filter(|route| route.fault.is_none()) {
        route.fault = launch.machine.hardware.node_fault(launch.sysroot, route.device);
    }
    reach
}

/// The loader below a back end, which may need it or open it. The layer is there for as far as it was reached.
pub(super) fn loader(
    launch: Launch,
    process: &mut Process,
    name: &str,
    back_end: &Opened,
) -> (Result<Arc<Library>, Fault>, Option<Layer>) {
    if let Some(fault) = &back_end.fault {
        return (Err(fault.clone()), None);
    }
    match load::open(launch, process, name, &back_end.library) {
        Ok(opened) => {
            let layer = Layer::of_opened(launch, &opened);
            (opened.fault.map_or(Ok(opened.library), Err), Some(layer))
        }
        Err(failure) => (Err(load::unopened(launch, process, failure)), Some(Layer::missing(name))),
    }
}

fn level_zero(launch: Launch, process: &mut Process, back_end: &Opened) -> (Vec<Route>, Option<Layer>) {
    let alternatives = launch.environment.get(ALTERNATIVE_DRIVERS).filter(|list| !list.is_empty());
    let names: Vec<&str> = alternatives
        .map_or(LEVEL_ZERO_DRIVERS.into(), |list| list.split(',').filter(|name| !name.is_empty()).collect());
    let route = |has_driver, fault| Route { back_end: BackEnd::LevelZero, device: Device::IntelGpu, has_driver, fault };
    let (loader, layer) = loader(launch, process, LEVEL_ZERO_LOADER, back_end);
    let loader = match loader {
        Ok(loader) => loader,
        Err(fault) => {
            let has_driver = names.iter().any(|name| process.candidates(name, &back_end.library).next().is_some());
            let note = (!has_driver)
                .then(|| format!("the GPU's driver, `{}`, is not installed either", LEVEL_ZERO_DRIVERS[0]));
            return (vec![route(has_driver, Some(fault.notes(note)))], layer);
        }
    };
    let (mut routes, mut layers) = (Vec::new(), Vec::new());
    for name in &names {
        match load::open(launch, process, name, &loader) {
            Ok(driver) => {
                layers.push(Layer::of_opened(launch, &driver));
                routes.push(route(true, driver.fault));
            }
            Err(failure)
                if matches!(failure.problem, Problem::NotFound) && launch.copies(process, name, &loader).is_empty() => {
            }
            Err(failure) => routes.push(route(true, Some(load::unopened(launch, process, failure)))),
        }
    }
    if routes.is_empty() {
        layers.push(Layer::missing(names.first().unwrap_or(&LEVEL_ZERO_DRIVERS[0])));
        let fault = match alternatives {
            Some(_) => {
                let message = format!(
                    "{ALTERNATIVE_DRIVERS} replaces the Level Zero drivers with {}, which is not there",
                    listed(&names)
                );
                Fault::new(&NO_DEVICE, ALTERNATIVE_DRIVERS, message).changes([Change::unset(ALTERNATIVE_DRIVERS)])
            }
            None => no_intel_gpu_driver(&format!("no Level Zero driver, `{}`, is installed", LEVEL_ZERO_DRIVERS[0])),
        };
        routes.push(route(alternatives.is_some(), Some(fault)));
    }
    (routes, layer.map(|layer| layer.above(layers)))
}

pub(super) fn no_intel_gpu_driver(message: &str) -> Fault {
    let advice = "install Intel's compute runtime (`libze-intel-gpu1` and `intel-opencl-icd` on Debian and Ubuntu, \
                  `intel-compute-runtime` on Fedora and Arch)";
    Fault::new(&NO_DEVICE, "Intel GPU driver", message).advice(advice.to_owned())
}

fn cuda(launch: Launch, process: &Process, back_end: &Opened) -> (Vec<Route>, Option<Layer>) {
    let driver = process.library(CUDA_DRIVER).filter(|_| back_end.fault.is_none());
    let stub = driver.filter(|driver| is_stub(launch.sysroot, &driver.path)).map(|stub| {
        let found = picked(launch, &stub.path, &stub.reason);
        let message =
            format!("`{CUDA_DRIVER}` is {found}, which is one of the CUDA toolkit's stubs and drives nothing");
        match launch.copies(process, CUDA_DRIVER, &back_end.library).first() {
            Some(real) => libraries::shadowed(&stub.path, &stub.reason, real, message),
            None => Fault::new(&NO_DEVICE, CUDA_DRIVER, message)
                .advice(package_advice(CUDA_DRIVER) + ", and keep the stubs off the search path"),
        }
    });
    let has_driver = process.candidates(CUDA_DRIVER, &back_end.library).next().is_some();
    let route = Route {
        back_end: BackEnd::Cuda,
        device: Device::NvidiaGpu,
        has_driver,
        fault: back_end.fault.clone().or(stub),
    };
    (vec![route], driver.map(|driver| Layer::of(launch, driver)))
}

pub(super) fn has_level_zero_driver(process: &Process, requester: &Library) -> bool {
    LEVEL_ZERO_DRIVERS.iter().any(|name| process.candidates(name, requester).next().is_some())
}
