//! OpenCL's loaders, which differ in where they look for drivers.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::DashMap;

use super::Launch;
use super::back_ends::BackEnd;
use super::cure::{Action, Change};
use super::drivers::{self, Route, no_intel_gpu_driver};
use super::fault::Fault;
use super::file_names::{name_of, shell_word};
use super::hardware::Device;
use super::libraries::{self, Lack, Unfit, picked};
use super::load::{self, Opened};
use super::runtime::{Runtime, release_of};
use super::stack::Layer;
use crate::finding::Severity;
use crate::toolchain::catalogue::{MIXED_TOOLCHAINS, NO_DEVICE};
use crate::toolchain::loader::{Library, Problem, Process, Reason};

pub(super) const VENDORS: &str = "OCL_ICD_VENDORS";
pub(super) const VENDOR_PATH: &str = "OPENCL_VENDOR_PATH";
const FILENAMES: &str = "OCL_ICD_FILENAMES";
const LOADER: &str = "libOpenCL.so.1";
const CPU_DRIVER: &str = "libintelocl.so";
const USUAL_DIRECTORY: &str = "/etc/OpenCL/vendors";
/// The runtime hands its kernels over through this, which OpenCL 2.1 added.
const NEWEST_NEED: &str = "clCreateProgramWithIL";

/// What each loader reads, by its path.
pub(super) type Loaders = DashMap<PathBuf, Arc<Habits>>;

/// A loader holds the name of each variable that it reads, and its own directory of vendor files.
pub(super) struct Habits {
    reads_filenames: bool,
    reads_vendors: bool,
    is_ocl_icd: bool,
    directory: PathBuf,
}

struct Registration {
    driver: String,
    /// The variable or the vendor file.
    source: String,
}

pub(super) fn routes(
    launch: Launch,
    process: &mut Process,
    runtime: &Runtime,
    back_end: &Opened,
) -> (Vec<Route>, Option<Layer>) {
    let (loader, layer) = drivers::loader(launch, process, LOADER, back_end);
    let loader = match loader {
        Ok(old) if old.elf.symbols().is_some() && !old.elf.defines(NEWEST_NEED) => {
            let unfit = Unfit::new(&old, back_end.library.clone(), Lack::Symbols(vec![NEWEST_NEED.into()]));
            Err(libraries::unfit(launch, process, &unfit))
        }
        other => other,
    };
    let route = |device, has_driver, fault| Route { back_end: BackEnd::OpenCl, device, has_driver, fault };
    let (mut routes, mut layers) = (Vec::new(), Vec::new());
    if let Ok(loader) = &loader {
        for Registration { driver, source } in habits(launch, &loader.path).registrations(launch) {
            let fault = match load::open(launch, process, &driver, loader) {
                Ok(opened) => {
                    layers.push(Layer::of_opened(launch, &opened).chosen_by(source));
                    opened.fault.or_else(|| too_old_for(launch, runtime, loader, &opened.library))
                }
                Err(failure) if matches!(failure.problem, Problem::NotFound) => continue,
                Err(failure) => Some(load::unopened(launch, process, failure)),
            };
            routes.extend(device_of(&driver).map(|device| route(device, true, fault)));
        }
    }

    let search = Search { launch, process, runtime, back_end: &back_end.library };
    for device in [Device::IntelGpu, Device::Cpu] {
        if routes.iter().any(|route| route.device == device) {
            continue;
        }
        let seen = search
            .loaders()
            .into_iter()
            .find_map(|other| Some((search.registered(&habits(launch, &other), device)?, other)));
        let has_driver = seen.is_some();
        let fault = match (&loader, seen) {
            (Ok(loader), Some((registration, other))) if other != loader.path => {
                search.hidden_by(loader, &other, &registration)
            }
            (Err(fault), Some(_)) => fault.clone(),
            _ if device == Device::Cpu => search.no_cpu(&loader),
            (Err(fault), None) => fault.clone(),
            (Ok(_), _) => no_intel_gpu_driver("no OpenCL driver for it, `libigdrcl.so`, is registered"),
        };
        routes.push(route(device, has_driver, Some(fault)));
    }
    (routes, layer.map(|layer| layer.above(layers)))
}

/// The CPU driver of 2022 is listed, and then cannot link most kernels that a compiler since 2024 made.
fn too_old_for(launch: Launch, runtime: &Runtime, loader: &Library, driver: &Library) -> Option<Fault> {
    let old = release_of(launch.sysroot, &driver.path)
        .filter(|old| old.year <= 2022 && name_of(&driver.path).starts_with(CPU_DRIVER))?;
    let new = runtime.release.filter(|new| new.year >= 2024)?;
    let message =
        format!("the driver {} is from {old}, and fails to build most kernels from {new}", driver.path.display());
    let variable = if habits(launch, &loader.path).reads_filenames { FILENAMES } else { VENDORS };
    let own = own_cpu_driver(launch, runtime).map(|own| Change::new(Action::Set, variable, own));
    let fault = Fault::new(&MIXED_TOOLCHAINS, "CPU driver", message).severity(Severity::Warning).changes(own);
    Some(fault.advice(format!("install the CPU driver of {new} (`intel-opencl-rt`) in its place")))
}

fn own_cpu_driver(launch: Launch, runtime: &Runtime) -> Option<PathBuf> {
    let beside = ["", "x64", "intel-ocl-cpu"].map(|below| runtime.library.directory().join(below).join(CPU_DRIVER));
    beside.into_iter().find(|driver| launch.sysroot.elf(driver).is_ok())
}

/// `None` for the drivers that DPC++ refuses, or that cannot run its kernels.
fn device_of(driver: &str) -> Option<Device> {
    match name_of(Path::new(driver)) {
        name if name.starts_with("libintelocl_emu") || name.starts_with("libalteracl") => Some(Device::Fpga),
        name if name.starts_with("libintelocl") || name.starts_with("libpocl") => Some(Device::Cpu),
        name if name.starts_with("libigdrcl") => Some(Device::IntelGpu),
        name if ["libnvidia-opencl", "libamdocl", "libMesaOpenCL"].iter().any(|start| name.starts_with(start)) => None,
        _ => Some(Device::Unknown),
    }
}

fn habits(launch: Launch, loader: &Path) -> Arc<Habits> {
    let read = || {
        let strings = launch.sysroot.elf(loader).ok().and_then(|elf| elf.section_bytes(".rodata")).unwrap_or_default();
        let holds = |name: &str| memchr::memmem::find(&strings, name.as_bytes()).is_some();
        let mut paths = strings.split(|&byte| byte == 0).filter_map(|string| str::from_utf8(string).ok());
        let directory =
            paths.find(|path| path.starts_with('/') && path.trim_end_matches('/').ends_with("/OpenCL/vendors"));
        Arc::new(Habits {
            reads_filenames: holds(FILENAMES),
            reads_vendors: holds(VENDORS) || holds(VENDOR_PATH) || holds(FILENAMES),
            is_ocl_icd: holds(VENDOR_PATH),
            directory: launch.sysroot.absolute(directory.unwrap_or(USUAL_DIRECTORY)),
        })
    };
    launch.machine.opencl_loaders.entry(loader.into()).or_insert_with(read).clone()
}

impl Habits {
    /// The directory of vendor files, or for ocl-icd also one such file or a driver.
    fn vendors(&self, launch: Launch) -> PathBuf {
        let variable = |name, is_read: bool| {
            launch.environment.get(name).filter(|value| is_read && !value.is_empty()).map(PathBuf::from)
        };
        let directory = variable(VENDOR_PATH, self.is_ocl_icd).unwrap_or_else(|| self.directory.clone());
        match variable(VENDORS, self.reads_vendors) {
            Some(named)
                if self.is_ocl_icd && is_vendor_file(&named) && launch.sysroot.exists(directory.join(&named)) =>
            {
                directory.join(named)
            }
            named => named.unwrap_or(directory),
        }
    }

    fn registrations(&self, launch: Launch) -> Vec<Registration> {
        let named = |driver: &str, variable: &str| Registration { driver: driver.into(), source: variable.into() };
        let in_file = |file: PathBuf| {
            // A loader takes a carriage return for part of the name, so this does too.
            let driver = launch.sysroot.text(&file)?.split('\n').next()?.to_owned();
            (!driver.is_empty())
                .then(|| Registration { driver, source: launch.sysroot.absolute(file).display().to_string() })
        };
        let listed = launch.environment.list(FILENAMES).filter(|_| self.reads_filenames);
        let mut registrations: Vec<Registration> = listed.map(|driver| named(driver, FILENAMES)).collect();
        let vendors = self.vendors(launch);
        if launch.sysroot.is_directory(&vendors) {
            let files = launch.sysroot.names(&vendors).into_iter().map(|name| vendors.join(name));
            registrations.extend(files.filter(|file| is_vendor_file(file)).filter_map(in_file));
        } else if self.is_ocl_icd && is_vendor_file(&vendors) {
            registrations.extend(in_file(vendors));
        } else if self.is_ocl_icd && launch.environment.get(VENDORS).is_some() {
            registrations.push(named(&vendors.to_string_lossy(), VENDORS));
        }
        registrations
    }

    /// The change that makes this loader see a driver.
    fn registering(&self, driver: &Path) -> Change {
        match self.reads_filenames {
            true => Change::new(Action::PutLast, FILENAMES, driver),
            false => Change::new(Action::Set, VENDORS, driver),
        }
    }

    fn ignores_filenames(&self, launch: Launch) -> Option<String> {
        let is_ignored = !self.reads_filenames && launch.environment.list(FILENAMES).next().is_some();
        is_ignored.then(|| {
            format!("this OpenCL loader{} ignores {FILENAMES}", if self.is_ocl_icd { " is ocl-icd, which" } else { "" })
        })
    }
}

fn is_vendor_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "icd")
}

/// Looks for a driver that the loader in use does not see.
struct Search<'a> {
    launch: Launch<'a>,
    process: &'a Process<'a>,
    runtime: &'a Runtime,
    back_end: &'a Library,
}

impl Search<'_> {
    /// Every loader on the search path.
    fn loaders(&self) -> Vec<PathBuf> {
        let paths = self.process.candidates(LOADER, self.back_end).map(|(path, _)| path);
        paths
            .filter(|path| {
                self.launch.sysroot.elf(path).is_ok_and(|elf| elf.architecture == self.process.architecture())
            })
            .collect()
    }

    fn file_of(&self, registration: &Registration) -> Option<PathBuf> {
        let mut files = self.process.candidates(&registration.driver, self.back_end).map(|(path, _)| path);
        files.find(|path| self.launch.sysroot.elf(path).is_ok())
    }

    fn registered(&self, habits: &Habits, device: Device) -> Option<Registration> {
        let is_wanted =
            |entry: &Registration| device_of(&entry.driver) == Some(device) && self.file_of(entry).is_some();
        habits.registrations(self.launch).into_iter().find(is_wanted)
    }

    fn hidden_by(&self, loader: &Library, later: &Path, registration: &Registration) -> Fault {
        let habits = habits(self.launch, &loader.path);
        let message = format!(
            "the OpenCL loader {} looks for drivers in {}, and does not see {}, which {} would find by {}",
            picked(self.launch, &loader.path, &loader.reason),
            habits.vendors(self.launch).display(),
            registration.driver,
            later.display(),
            registration.source,
        );
        let mut fault = libraries::shadowed(&loader.path, &loader.reason, later, message)
            .notes(habits.ignores_filenames(self.launch));
        if !matches!(loader.reason, Reason::LibraryPath | Reason::Preload) {
            fault.changes.splice(..0, self.file_of(registration).map(|driver| habits.registering(&driver)));
            fault.advice = None;
        }
        fault
    }

    /// No loader on the search path knows of a CPU driver.
    fn no_cpu(&self, loader: &Result<Arc<Library>, Fault>) -> Fault {
        let launch = self.launch;
        let any_loader = Habits {
            reads_filenames: true,
            reads_vendors: false,
            is_ocl_icd: false,
            directory: USUAL_DIRECTORY.into(),
        };
        let registered = self.registered(&any_loader, Device::Cpu).and_then(|registration| self.file_of(&registration));
        let driver = registered
            .or_else(|| own_cpu_driver(launch, self.runtime))
            .or_else(|| launch.copies(self.process, CPU_DRIVER, &self.runtime.library).into_iter().next());
        let in_use =
            loader.as_ref().ok().map(|loader| loader.path.clone()).or_else(|| self.loaders().into_iter().next());
        let habits = in_use.as_ref().map(|loader| habits(launch, loader));
        let stale =
            habits.iter().flat_map(|habits| habits.registrations(launch)).filter(|entry| self.file_of(entry).is_none());
        let stale = stale.map(|entry| format!("{} names {:?}, which is not there", entry.source, entry.driver));
        match (driver, in_use.as_ref().zip(habits.as_ref()), loader) {
            (Some(driver), Some((loader, habits)), _) => {
                let message = format!(
                    "the CPU driver {} is not registered with the OpenCL loader {}",
                    driver.display(),
                    loader.display()
                );
                let file = habits.directory.join("intel-cpu.icd");
                let advice = format!(
                    "give it a vendor file: `mkdir -p {} && echo {} > {}`",
                    shell_word(&habits.directory),
                    shell_word(&driver),
                    shell_word(file)
                );
                let fault = Fault::new(&NO_DEVICE, "CPU driver", message).changes([habits.registering(&driver)]);
                fault
                    .notes(habits.ignores_filenames(launch))
                    .notes(stale)
                    .advice((!habits.reads_filenames).then_some(advice))
            }
            (Some(_), None, Err(fault)) => fault.clone(),
            _ => no_driver()
                .notes(in_use.is_none().then(|| format!("there is no OpenCL loader, `{LOADER}`, either")))
                .notes(stale),
        }
    }
}

pub(super) fn no_driver() -> Fault {
    let advice = format!(
        "install Intel's CPU driver (`intel-opencl-rt` on PyPI and conda, `intel-oneapi-runtime-opencl` from Intel), \
         and name its `{CPU_DRIVER}` in {FILENAMES} if it is not found"
    );
    Fault::new(&NO_DEVICE, "CPU driver", format!("no CPU driver, `{CPU_DRIVER}`, is installed, and no GPU is in reach"))
        .advice(advice)
}
