//! The GPUs of a machine, and whether a process can reach them.

use std::fmt;
use std::path::{Path, PathBuf};

use super::fault::Fault;
use super::file_names::{name_of, shell_word};
use crate::finding::listed;
use crate::toolchain::catalogue::NO_DEVICE;
use crate::toolchain::loader::Sysroot;

const PCI_DEVICES: &str = "/sys/bus/pci/devices";
const WSL_NODE: &str = "/dev/dxg";
const WSL_LIBRARIES: &str = "/usr/lib/wsl/lib";

/// GPUs are judged by vendor, and not by card.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Device {
    IntelGpu,
    NvidiaGpu,
    AmdGpu,
    Cpu,
    Fpga,
    /// Whatever a driver that is not known here drives.
    Unknown,
}

impl Device {
    pub fn is_gpu(self) -> bool {
        matches!(self, Self::IntelGpu | Self::NvidiaGpu | Self::AmdGpu)
    }
}

impl fmt::Display for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .write_str(["Intel GPU", "NVIDIA GPU", "AMD GPU", "CPU", "FPGA emulator", "unknown device"][*self as usize])
    }
}

pub(super) struct Hardware {
    /// `None` in an image and on WSL, where no GPU can be ruled in or out.
    cards: Option<Vec<Card>>,
    is_container: bool,
    is_wsl: bool,
}

struct Card {
    device: Device,
    address: String,
    kernel_driver: Option<String>,
    render_nodes: Vec<String>,
}

impl Hardware {
    pub fn read(sysroot: &Sysroot) -> Self {
        let addresses = sysroot.names(PCI_DEVICES);
        let kernel =
            ["/proc/sys/kernel/osrelease", "/proc/version"].iter().find_map(|file| attribute(sysroot, Path::new(file)));
        let mut is_wsl = kernel.is_some_and(|kernel| kernel.to_lowercase().contains("microsoft"))
            || [WSL_NODE, WSL_LIBRARIES].iter().any(|path| sysroot.exists(path));
        let mut cards = Vec::new();
        for address in &addresses {
            let directory = Path::new(PCI_DEVICES).join(address);
            let Some(class) = attribute(sysroot, &directory.join("class")).filter(|class| class.starts_with("0x03"))
            else {
                continue;
            };
            let device = match attribute(sysroot, &directory.join("vendor")).as_deref() {
                Some("0x8086") => Device::IntelGpu,
                Some("0x10de") => Device::NvidiaGpu,
                Some("0x1002") => Device::AmdGpu,
                vendor => {
                    is_wsl |= vendor == Some("0x1414") && class.starts_with("0x0302");
                    continue;
                }
            };
            let kernel_driver = sysroot.real_path(directory.join("driver")).map(|driver| name_of(&driver).to_owned());
            let render_nodes = render_nodes(sysroot, &directory.join("drm"));
            // A card that is kept for a virtual machine is not this machine's to use.
            if !matches!(kernel_driver.as_deref(), Some("vfio-pci" | "pci-stub")) {
                cards.push(Card { device, address: address.clone(), kernel_driver, render_nodes });
            }
        }
        let is_container = ["/.dockerenv", "/run/.containerenv"].iter().any(|mark| sysroot.exists(mark));
        let is_wsl = is_wsl && cards.is_empty();
        Self { cards: (!addresses.is_empty() && !is_wsl).then_some(cards), is_container, is_wsl }
    }

    /// Whether the machine has such a device, if that can be known.
    pub fn has(&self, device: Device) -> Option<bool> {
        if !device.is_gpu() {
            return Some(true);
        }
        Some(self.cards.as_ref()?.iter().any(|card| card.device == device))
    }

    /// Whether it is the host's GPU, and was not passed into this container.
    pub fn is_left_out(&self, sysroot: &Sysroot, device: Device) -> bool {
        let is_passed = |card: &Card| card.nodes(sysroot).iter().any(|node| sysroot.exists(node));
        self.is_container && device.is_gpu() && self.cards.is_some() && !self.cards_of(device).any(is_passed)
    }

    /// Why a driver that loads would still find no GPU.
    pub fn node_fault(&self, sysroot: &Sysroot, device: Device) -> Option<Fault> {
        if self.is_wsl && device.is_gpu() {
            return self.wsl_fault(sysroot);
        }
        let faults: Option<Vec<Fault>> = self.cards_of(device).map(|card| self.card_fault(sysroot, card)).collect();
        faults?.into_iter().next()
    }

    fn cards_of(&self, device: Device) -> impl Iterator<Item = &Card> {
        self.cards.iter().flatten().filter(move |card| card.device == device)
    }

    fn card_fault(&self, sysroot: &Sysroot, card: &Card) -> Option<Fault> {
        let nodes = card.nodes(sysroot);
        let gpu = format!("the {} at {}", card.device, card.address);
        let (modules, passing) = match card.device {
            Device::NvidiaGpu => ("`nvidia`", "--gpus all"),
            Device::AmdGpu => ("`amdgpu`", "--device /dev/kfd --device /dev/dri"),
            _ => ("`i915` or `xe`", "--device /dev/dri"),
        };
        let missing: Vec<_> = nodes.iter().filter(|node| !sysroot.exists(node)).map(|node| node.display()).collect();
        let fault = |subject: &str, message: String, advice: String| {
            Some(Fault::new(&NO_DEVICE, subject, message).advice(advice))
        };
        if missing.is_empty() {
            let (node, group) = nodes.iter().find_map(|node| Some((node, denying_group(sysroot, node)?)))?;
            let advice = match self.is_container {
                true => format!("start the container with `--group-add {}`", group.0),
                false => {
                    format!("join its group, and log in again: `sudo usermod -aG {} \"$USER\"`", shell_word(group.1))
                }
            };
            return fault("access", format!("this user may not open {}, the node of {gpu}", node.display()), advice);
        }
        let missing = listed(missing);
        if !card.kernel_driver.as_ref().is_some_and(|driver| modules.contains(&format!("`{driver}`"))) {
            let bound = card
                .kernel_driver
                .as_ref()
                .map_or("no kernel driver".into(), |driver| format!("the kernel driver `{driver}`"));
            let advice = match card.device {
                Device::NvidiaGpu => "install NVIDIA's driver, and restart".into(),
                _ => format!("boot a newer kernel, whose {modules} module knows this GPU"),
            };
            return fault(&gpu, format!("{gpu} has {bound}, so there is no {missing}"), advice);
        }
        match self.is_container {
            true => fault(
                "container",
                format!("this container lacks {missing}, by which {gpu} is reached"),
                format!("start it with `{passing}`"),
            ),
            false => {
                let advice = format!("see why {modules} made none with `sudo dmesg`; in a container, pass `{passing}`");
                fault(&gpu, format!("there is no {missing}, by which {gpu} is reached"), advice)
            }
        }
    }

    fn wsl_fault(&self, sysroot: &Sysroot) -> Option<Fault> {
        // Outside a container, WSL mounts its libraries itself.
        let wanted = std::iter::once(WSL_NODE).chain(self.is_container.then_some(WSL_LIBRARIES));
        let missing: Vec<&str> = wanted.filter(|path| !sysroot.exists(path)).collect();
        let advice = match self.is_container {
            true => "start the container with `--device /dev/dxg -v /usr/lib/wsl:/usr/lib/wsl`",
            false => {
                "update the GPU's Windows driver and run `wsl --update`; a container needs `--device /dev/dxg -v /usr/lib/wsl:/usr/lib/wsl`"
            }
        };
        let message = format!("WSL reaches a GPU through {}, which this system lacks", listed(&missing));
        (!missing.is_empty()).then(|| Fault::new(&NO_DEVICE, "wsl", message).advice(advice.to_owned()))
    }
}

impl Card {
    /// The nodes that its driver opens.
    fn nodes(&self, sysroot: &Sysroot) -> Vec<PathBuf> {
        // A container may be given a node under another number.
        let present = render_nodes(sysroot, Path::new("/dev/dri"));
        let is_anyones =
            |node: &&String| self.kernel_driver.is_some() && !sysroot.exists(Path::new("/sys/class/drm").join(node));
        let render = self.render_nodes.iter().find(|node| present.contains(node)).or(present.iter().find(is_anyones));
        let render =
            Path::new("/dev/dri").join(render.or(self.render_nodes.first()).map_or("renderD*", String::as_str));
        match self.device {
            Device::NvidiaGpu => vec!["/dev/nvidiactl".into()],
            Device::AmdGpu => vec!["/dev/kfd".into(), render],
            _ => vec![render],
        }
    }
}

fn render_nodes(sysroot: &Sysroot, directory: &Path) -> Vec<String> {
    sysroot.names(directory).into_iter().filter(|name| name.starts_with("renderD")).collect()
}

/// A file of `/sys` or `/proc`, whose stated size is not its length.
fn attribute(sysroot: &Sysroot, path: &Path) -> Option<String> {
    use std::io::Read;
    let file = std::fs::File::open(sysroot.host_path(path).filter(|path| path.is_file())?).ok()?;
    Some(std::io::read_to_string(file.take(4096)).ok()?.trim().into())
}

/// The number and name of the group of a node that this user may not open. `access` honours a desktop login's ACL.
#[cfg(unix)]
fn denying_group(sysroot: &Sysroot, node: &Path) -> Option<(u32, String)> {
    use rustix::fs::{Access, access};
    use std::os::unix::fs::MetadataExt;
    if sysroot.is_image() || access(node, Access::READ_OK | Access::WRITE_OK) != Err(rustix::io::Errno::ACCESS) {
        return None;
    }
    let number = node.metadata().ok()?.gid();
    let groups = sysroot.text("/etc/group").unwrap_or_default();
    let line = groups.lines().find(|line| line.split(':').nth(2) == Some(&number.to_string()));
    // Joining the group of root is no cure to recommend.
    let name = line.and_then(|line| line.split(':').next()).filter(|_| number != 0).unwrap_or("render");
    Some((number, name.into()))
}

#[cfg(not(unix))]
fn denying_group(_sysroot: &Sysroot, _node: &Path) -> Option<(u32, String)> {
    None
}
