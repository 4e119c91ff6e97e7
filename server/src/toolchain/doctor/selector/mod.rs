//! The variables that choose among devices: `ONEAPI_DEVICE_SELECTOR`, its forerunner, and AdaptiveCpp's mask.

mod syntax;

use self::syntax::Grammar;
use super::back_ends::{ADAPTIVE_CPP_BACK_ENDS, BackEnd};
use super::cure::{Action, Change};
use super::fault::Fault;
use super::hardware::Device;
use super::runtime::{Design, Runtime};
use crate::toolchain::catalogue::NO_DEVICE;
use crate::toolchain::loader::Environment;

pub(super) const SELECTOR: &str = "ONEAPI_DEVICE_SELECTOR";
pub(super) const OLD_FILTER: &str = "SYCL_DEVICE_FILTER";
const MASK: &str = "ACPP_VISIBILITY_MASK";

/// What the variables tell one runtime to use.
#[derive(Default)]
pub(super) struct Selection {
    /// For a malformed value, what was likely meant.
    pub selector: Selector,
    /// The variable that it obeys.
    pub variable: Option<&'static str>,
    /// Why the first device query throws.
    pub fault: Option<Fault>,
}

/// By default it keeps every device.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Selector {
    kept: Option<Vec<Term>>,
    discarded: Vec<Term>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Term {
    /// `None` is `*`.
    back_end: Option<BackEnd>,
    devices: Devices,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Devices {
    All,
    Cpu,
    Gpu,
    Fpga,
    Host,
    /// Which device has a number cannot be told from files.
    Numbered,
}

impl Selection {
    /// Without a runtime, the selector is read as leniently as any release would.
    pub fn read(environment: &Environment, runtime: Option<&Runtime>) -> Self {
        let design = runtime.map(|runtime| runtime.design);
        let reads_old = matches!(design, Some(Design::PluginsByName | Design::PluginsBeside));
        let new = environment.get(SELECTOR).filter(|_| design != Some(Design::PluginsByName));
        let grammar = Grammar::of(runtime);
        match (new, environment.get(OLD_FILTER).filter(|_| reads_old)) {
            _ if design == Some(Design::AdaptiveCpp) => environment.get(MASK).map(Self::of_mask).unwrap_or_default(),
            (Some(value), None) => Self::of_selector(value, grammar),
            (Some(value), Some(_)) => {
                let message =
                    format!("both {SELECTOR} and {OLD_FILTER} are set, so this runtime's first device query throws");
                let fault = Fault::new(&NO_DEVICE, OLD_FILTER, message).changes([Change::unset(OLD_FILTER)]);
                Self { fault: Some(fault), ..Self::of_selector(value, grammar) }
            }
            (None, Some(value)) => match syntax::parse_old_filter(value) {
                Ok(selector) => Self { selector, variable: Some(OLD_FILTER), fault: None },
                Err(why) => Self { fault: Some(malformed(OLD_FILTER, value, &why, None)), ..Self::default() },
            },
            (None, None) => Self::default(),
        }
    }

    fn of_selector(value: &str, grammar: Grammar) -> Self {
        let (selector, fault) = match grammar.parse(value) {
            Ok(selector) => (selector, None),
            Err(why) => {
                let corrected = grammar.correct(value);
                let selector = corrected.as_ref().and_then(|corrected| grammar.parse(corrected).ok());
                (selector.unwrap_or_default(), Some(malformed(SELECTOR, value, &why, corrected)))
            }
        };
        Self { selector, variable: Some(SELECTOR), fault }
    }

    fn of_mask(value: &str) -> Self {
        let named = |entry: &str| {
            let name = entry.split(':').next()?.trim();
            let (_, back_end) = ADAPTIVE_CPP_BACK_ENDS.iter().find(|(known, _)| name.eq_ignore_ascii_case(known))?;
            Some(Term {
                back_end: Some(*back_end),
                devices: if entry.contains(':') { Devices::Numbered } else { Devices::All },
            })
        };
        let kept = (!value.is_empty()).then(|| value.split(';').chain(["omp"]).filter_map(named).collect());
        Self { selector: Selector { kept, discarded: Vec::new() }, variable: Some(MASK), fault: None }
    }
}

fn malformed(variable: &'static str, value: &str, why: &str, corrected: Option<String>) -> Fault {
    let meant = corrected.as_ref().map(|corrected| format!("; it would be written `{corrected}`")).unwrap_or_default();
    let message = format!("`{variable}={value}` is malformed, so the first device query throws: {why}{meant}");
    let correction = corrected.map(|corrected| Change::new(Action::Set, variable, corrected));
    Fault::new(&NO_DEVICE, variable, message).changes(correction).changes([Change::unset(variable)])
}

impl Selector {
    /// Whether the runtime opens this back end at all.
    pub fn loads(&self, back_end: BackEnd) -> bool {
        let is_kept = |term: &Term| {
            term.is_for(back_end)
                && (back_end != BackEnd::Host
                    || term.back_end.is_some()
                    || matches!(term.devices, Devices::All | Devices::Host))
        };
        self.kept.as_ref().is_none_or(|kept| kept.iter().any(is_kept))
            && !self.discarded.iter().any(|term| term.is_for(back_end) && term.devices == Devices::All)
    }

    /// Whether the device may be listed.
    pub fn permits(&self, back_end: BackEnd, device: Device) -> bool {
        let is_kept = |term: &Term| {
            term.is_for(back_end)
                && (term.covers(device) || term.devices == Devices::Numbered || device == Device::Unknown)
        };
        self.kept.as_ref().is_none_or(|kept| kept.iter().any(is_kept))
            && !self.discarded.iter().any(|term| term.is_for(back_end) && term.covers(device))
    }

    /// Whether the device is surely wanted, and not only perhaps by its number.
    pub fn demands(&self, device: Device) -> bool {
        self.kept.as_ref().is_none_or(|kept| kept.iter().any(|term| term.covers(device)))
    }

    pub fn names(&self, back_end: BackEnd) -> bool {
        self.kept.iter().flatten().any(|term| term.back_end == Some(back_end))
    }

    pub fn has_numbers(&self) -> bool {
        self.kept.iter().flatten().chain(&self.discarded).any(|term| term.devices == Devices::Numbered)
    }
}

impl Term {
    fn is_for(&self, back_end: BackEnd) -> bool {
        self.back_end.is_none_or(|named| named == back_end)
    }

    fn covers(&self, device: Device) -> bool {
        match self.devices {
            Devices::All => true,
            Devices::Cpu => device == Device::Cpu,
            Devices::Gpu => device.is_gpu(),
            Devices::Fpga => device == Device::Fpga,
            Devices::Host | Devices::Numbered => false,
        }
    }
}
