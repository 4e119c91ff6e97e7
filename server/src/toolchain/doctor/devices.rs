//! Decides which devices a process should see, and which break to blame for each that it does not.

use super::back_ends::{self, BackEnd, FORCE_LOAD};
use super::cure::Change;
use super::drivers::{self, Reach, Route};
use super::fault::Fault;
use super::hardware::Device;
use super::runtime::{Design, Runtime};
use super::selector::{Selection, Selector};
use super::stack::Layer;
use super::{Launch, opencl};
use crate::finding::{Severity, distinct, listed};
use crate::toolchain::catalogue::NO_DEVICE;
use crate::toolchain::loader::Process;

/// Like the selector, these hide devices on purpose, and are at fault only when they leave none.
const FILTERS: [&str; 3] = [FORCE_LOAD, opencl::VENDORS, opencl::VENDOR_PATH];

pub(super) struct Verdict {
    pub layers: Vec<Layer>,
    /// Each device that works, with its back end.
    pub devices: Vec<String>,
    pub faults: Vec<Fault>,
}

struct Judge<'a> {
    launch: Launch<'a>,
    process: &'a Process<'a>,
    runtime: &'a Runtime,
    selection: &'a Selection,
    reach: Reach,
    working: Vec<(Device, BackEnd)>,
}

pub(super) fn judge(launch: Launch, process: &Process, runtime: &Runtime, selection: &Selection) -> Verdict {
    let reach = drivers::reach(launch, process, runtime, &selection.selector);
    if let Some(fault) = reach.foreign {
        return Verdict { layers: reach.layers, devices: Vec::new(), faults: vec![fault] };
    }
    let mut working = working(launch, &reach, &selection.selector);
    // 2022 falls back on a slow device that needs no driver.
    let has_host = runtime.design == Design::PluginsByName && selection.selector.loads(BackEnd::Host);
    if has_host && selection.selector.names(BackEnd::Host) {
        working.push((Device::Cpu, BackEnd::Host));
    }
    let judge = Judge { launch, process, runtime, selection, reach, working };
    let faults = if judge.working.is_empty() { judge.explain_nothing_left() } else { judge.explain_losses() };
    let severity = if judge.working.is_empty() && !has_host { Severity::Error } else { Severity::Warning };
    Verdict {
        devices: judge.working.iter().map(describe).collect(),
        faults: faults.into_iter().map(|fault| Fault { severity: severity.max(fault.severity), ..fault }).collect(),
        layers: judge.reach.layers,
    }
}

fn working(launch: Launch, reach: &Reach, selector: &Selector) -> Vec<(Device, BackEnd)> {
    let routes =
        reach.routes.iter().filter(|route| route.fault.is_none() && selector.permits(route.back_end, route.device));
    let routes = routes.filter(|route| launch.machine.hardware.has(route.device) != Some(false));
    distinct(routes.map(|route| (route.device, route.back_end)))
}

fn describe((device, back_end): &(Device, BackEnd)) -> String {
    format!("{device} ({})", back_end.name())
}

impl Judge<'_> {
    /// Some device works. A device that only the selector keeps from working is hidden, and not lost.
    fn explain_losses(&self) -> Vec<Fault> {
        let mut lost = self.lost();
        lost.retain(|(device, _)| self.selection.selector.demands(*device));
        let left_out = lost.extract_if(.., |(device, _)| self.is_left_out(*device));
        let hints =
            left_out.filter_map(|(device, _)| self.launch.machine.hardware.node_fault(self.launch.sysroot, device));
        let hints: Vec<Fault> = hints.map(|fault| fault.severity(Severity::Hint)).collect();
        if !lost.is_empty() {
            let variables: Vec<&str> = self.selection.variable.into_iter().chain(FILTERS).collect();
            let selected = |&(device, back_end): &(Device, BackEnd)| {
                self.selection.selector.permits(back_end, device) && self.has_route(device, back_end)
            };
            let hidden: Vec<_> =
                self.working_without(&variables).into_iter().filter(|route| !selected(route)).collect();
            lost.retain(|(device, _)| hidden.iter().all(|(other, _)| other != device));
        }
        lost.into_iter().map(|(device, fault)| losing(device, fault)).chain(hints).collect()
    }

    fn explain_nothing_left(&self) -> Vec<Fault> {
        let mut lost = self.lost();
        if lost.iter().any(|(device, _)| !self.is_left_out(*device)) {
            lost.retain(|(device, _)| !self.is_left_out(*device));
        }
        let mut faults = Vec::new();
        if let Some((fault, hidden)) = FILTERS.iter().find_map(|filter| self.filter_fault(&[filter])) {
            lost.retain(|(device, _)| !hidden.contains(device) && !self.is_left_out(*device));
            faults.push(fault);
        }
        let selector =
            self.selection.variable.and_then(|variable| self.filter_fault(&[variable])).map(|(fault, _)| fault);
        let hiding = selector.as_ref().map(|fault| fault.message.clone());
        faults.extend(lost.into_iter().map(|(device, fault)| losing(device, fault).notes(hiding.clone())));
        if !faults.is_empty() || (selector.is_some() && self.selection.fault.is_some()) {
            return faults;
        }
        let all: Vec<&str> = self.selection.variable.into_iter().chain(FILTERS).collect();
        vec![selector.or_else(|| self.filter_fault(&all).map(|(fault, _)| fault)).unwrap_or_else(|| self.last_resort())]
    }

    /// Each expected device that no route reaches, with the break to blame.
    fn lost(&self) -> Vec<(Device, Fault)> {
        let lost = |device: Device| {
            let routes = self.reach.routes.iter().filter(|route| route.device == device);
            let mut routes: Vec<&Route> =
                routes.filter(|route| self.selection.selector.permits(route.back_end, device)).collect();
            routes.sort_by_key(|route| !route.has_driver);
            let has_driver = routes.first().is_some_and(|route| route.has_driver);
            let is_expected = match self.launch.machine.hardware.has(device) {
                Some(has) => has && (device.is_gpu() || has_driver),
                None => has_driver && self.working.is_empty(),
            };
            if !is_expected || self.working.iter().any(|(working, _)| *working == device) {
                return None;
            }
            let missing_back_end = self.missing_level_zero(device).filter(|_| !has_driver);
            let mut faults = missing_back_end.into_iter().chain(routes.iter().filter_map(|route| route.fault.clone()));
            let first = faults.next()?;
            let others = faults.filter(|other| other.message != first.message && other.rule.name == NO_DEVICE.name);
            let node = self
                .launch
                .machine
                .hardware
                .node_fault(self.launch.sysroot, device)
                .filter(|node| node.message != first.message);
            let notes = distinct(others.chain(node).map(|other| format!("besides, {}", other.message)));
            Some((device, first.notes(notes)))
        };
        [Device::IntelGpu, Device::NvidiaGpu, Device::AmdGpu, Device::Cpu].into_iter().filter_map(lost).collect()
    }

    /// Every release of Intel's has this back end, so it is missed if the GPU's driver is there to be used.
    fn missing_level_zero(&self, device: Device) -> Option<Fault> {
        let is_wanted = device == Device::IntelGpu
            && self.runtime.release.is_some()
            && self.runtime.design != Design::AdaptiveCpp
            && self.selection.selector.permits(BackEnd::LevelZero, device)
            && !self.reach.routes.is_empty()
            && !self.has_route(device, BackEnd::LevelZero)
            && back_ends::forced_adapters(self.launch.environment, self.runtime).is_none()
            && drivers::has_level_zero_driver(self.process, &self.runtime.library);
        is_wanted.then(|| back_ends::not_found(self.launch, self.process, self.runtime, Some(BackEnd::LevelZero)))
    }

    fn has_route(&self, device: Device, back_end: BackEnd) -> bool {
        self.reach.routes.iter().any(|route| {
            (route.device, route.back_end) == (device, back_end) && (route.has_driver || back_end != BackEnd::OpenCl)
        })
    }

    fn is_left_out(&self, device: Device) -> bool {
        self.launch.machine.hardware.is_left_out(self.launch.sysroot, device)
    }

    /// The fault of variables without which some device would work, and those devices.
    fn filter_fault(&self, variables: &[&'static str]) -> Option<(Fault, Vec<Device>)> {
        let set: Vec<_> =
            variables.iter().filter_map(|&variable| Some((variable, self.launch.environment.get(variable)?))).collect();
        let (first, _) = *set.first()?;
        let hidden = self.working_without(variables);
        let settings = listed(set.iter().map(|(variable, value)| format!("`{variable}={value}`")));
        let message = format!("{settings} leaves no device, and hides the {}", listed(hidden.iter().map(describe)));
        let fault = Fault::new(&NO_DEVICE, first, message).changes([Change::unset(first)]);
        (!hidden.is_empty()).then(|| (fault, hidden.into_iter().map(|(device, _)| device).collect()))
    }

    fn working_without(&self, variables: &[&str]) -> Vec<(Device, BackEnd)> {
        let mut environment = self.launch.environment.clone();
        variables.iter().for_each(|variable| environment.unset(variable));
        let launch = Launch { environment: &environment, ..self.launch };
        let selector = Selection::read(&environment, Some(self.runtime)).selector;
        working(launch, &drivers::reach(launch, self.process, self.runtime, &selector), &selector)
    }

    /// Nothing works with or without the filters, and nothing was expected to.
    fn last_resort(&self) -> Fault {
        let reach = drivers::reach(self.launch, self.process, self.runtime, &Selector::default());
        if reach.routes.is_empty() {
            let fault = back_ends::not_found(self.launch, self.process, self.runtime, None);
            let Some(list) = back_ends::forced_adapters(self.launch.environment, self.runtime) else { return fault };
            let message =
                format!("{FORCE_LOAD} replaces the adapters, and none of its {} paths leads to one", list.len());
            return Fault::new(&NO_DEVICE, FORCE_LOAD, message).changes([Change::unset(FORCE_LOAD)]);
        }
        let cpu = reach.routes.into_iter().find(|route| route.device == Device::Cpu).and_then(|route| route.fault);
        let mut fault = cpu.unwrap_or_else(|| match self.runtime.design {
            Design::AdaptiveCpp => back_ends::not_found(self.launch, self.process, self.runtime, Some(BackEnd::Host)),
            _ if self.runtime.release.is_some() => {
                back_ends::not_found(self.launch, self.process, self.runtime, Some(BackEnd::OpenCl))
            }
            _ => opencl::no_driver(),
        });
        fault.message.insert_str(0, "there is no device: ");
        // Where the hardware is unknown, a GPU may be what the user is after.
        let gpus = self.reach.routes.iter().filter(|route| self.launch.machine.hardware.has(route.device).is_none());
        let gpus = gpus.filter(|route| route.back_end != BackEnd::OpenCl);
        fault
            .notes(gpus.filter_map(|route| Some(format!("for an {}, {}", route.device, route.fault.as_ref()?.message))))
    }
}

fn losing(device: Device, mut fault: Fault) -> Fault {
    fault.message.insert_str(0, &format!("the {device} cannot be used: "));
    fault
}
