//! Reads a selector as the runtime does, and guesses what a malformed one means.

use super::{Devices, Selector, Term};
use crate::toolchain::doctor::back_ends::BackEnd;
use crate::toolchain::doctor::runtime::Runtime;

/// The words and forms that only some releases take.
#[derive(Clone, Copy)]
pub(super) struct Grammar {
    has_old_words: bool,
    has_fpga: bool,
    has_offload: bool,
    has_discards: bool,
}

impl Grammar {
    pub fn of(runtime: Option<&Runtime>) -> Self {
        let abi = runtime.and_then(|runtime| runtime.abi);
        let series = runtime.and_then(|runtime| runtime.release).map(|release| release.series());
        Self {
            has_old_words: abi.is_some_and(|abi| abi <= 7),
            has_fpga: series.is_none_or(|series| series < (2026, 2)),
            has_offload: series.is_none_or(|series| series > (2025, 1)),
            has_discards: series != Some((2024, 2)),
        }
    }

    pub fn parse(self, value: &str) -> Result<Selector, String> {
        if value.is_empty() {
            return Err("it is empty".into());
        }
        if value.starts_with(['"', '\'']) {
            return Err("the quotes are part of the value".into());
        }
        let value = value.to_lowercase();
        let (mut kept, mut discarded) = (Vec::new(), Vec::new());
        let mut has_discard = false;
        for term in value.split(';').filter(|term| !term.is_empty()) {
            let (back_end, devices) = match term.split(':').collect::<Vec<_>>()[..] {
                [back_end, devices] if !devices.is_empty() => (back_end, devices),
                [_] | [_, _] => return Err(format!("`{term}` is not of the form BACKEND:DEVICE")),
                _ if term.contains(',') => return Err("terms are joined by `;`, not by a comma".into()),
                _ => return Err(format!("`{term}` has more than one colon")),
            };
            let list = match back_end.starts_with('!') {
                true if !self.has_discards => return Err("this release rejects terms that start with `!`".into()),
                true => &mut discarded,
                false if has_discard => return Err("terms that start with `!` must come last".into()),
                false => &mut kept,
            };
            has_discard |= back_end.starts_with('!');
            let name = back_end.strip_prefix('!').unwrap_or(back_end);
            let back_end = self.back_end(name).ok_or_else(|| format!("`{name}` is no back end"))?;
            for name in devices.split(',').filter(|name| !name.is_empty()) {
                list.push(Term {
                    back_end,
                    devices: self.devices(name).ok_or_else(|| format!("`{name}` is no device"))?,
                });
            }
        }
        Ok(Selector { kept: (!kept.is_empty() || discarded.is_empty()).then_some(kept), discarded })
    }

    fn back_end(self, name: &str) -> Option<Option<BackEnd>> {
        match name {
            "*" => Some(None),
            "offload" if !self.has_offload => None,
            "esimd_emulator" if self.has_old_words => Some(Some(BackEnd::Host)),
            _ => BackEnd::ALL.into_iter().find(|back_end| back_end.name() == name).map(Some),
        }
    }

    fn devices(self, name: &str) -> Option<Devices> {
        // The runtime reads numbers with `std::stoi`, which skips blanks and ignores what follows the digits.
        let is_number = |part: &str| {
            part.trim_start().trim_start_matches(['-', '+']).starts_with(|first: char| first.is_ascii_digit())
        };
        let mut parts = name.split('.');
        let devices = match parts.next()? {
            "*" => Devices::All,
            "cpu" => Devices::Cpu,
            "gpu" => Devices::Gpu,
            "host" => Devices::Host,
            "fpga" if self.has_fpga => Devices::Fpga,
            "acc" if self.has_old_words => Devices::Fpga,
            number if is_number(number) => Devices::Numbered,
            _ => return None,
        };
        let below: Vec<&str> = parts.collect();
        let can_be_split = below.is_empty() || matches!(devices, Devices::All | Devices::Numbered);
        (can_be_split && below.len() <= 2 && below.iter().all(|part| *part == "*" || is_number(part)))
            .then_some(devices)
    }

    /// The valid value that a malformed one most likely stands for.
    pub fn correct(self, value: &str) -> Option<String> {
        let mut value = value.to_lowercase();
        value.retain(|character| !character.is_whitespace() && !matches!(character, '"' | '\''));
        let mut terms: Vec<String> = Vec::new();
        for group in value.split(';') {
            for (index, piece) in group.split(',').filter(|piece| !piece.is_empty()).enumerate() {
                match terms.last_mut().zip(self.device_word(piece)).filter(|_| index > 0) {
                    Some((term, device)) => *term += &format!(",{device}"),
                    None => terms.push(self.correct_term(piece)?),
                }
            }
        }
        terms.sort_by_key(|term| term.starts_with('!'));
        Some(terms.join(";")).filter(|corrected| self.parse(corrected).is_ok())
    }

    fn correct_term(self, term: &str) -> Option<String> {
        let sign = if term.starts_with('!') { "!" } else { "" };
        let mut back_end = "*";
        let mut devices = Vec::new();
        for word in term.trim_start_matches('!').split(':').filter(|word| !word.is_empty() && *word != "*") {
            match self.device_word(word) {
                Some(device) => devices.push(device),
                None => back_end = back_end_word(word)?,
            }
        }
        // In `BACKEND:TYPE:NUMBER` the number says more, where the back end has only one type.
        let has_one_type = matches!(back_end, "level_zero" | "cuda" | "hip");
        let device = if has_one_type { devices.last() } else { devices.first() };
        Some(format!("{sign}{back_end}:{}", device.unwrap_or(&"*")))
    }

    fn device_word(self, word: &str) -> Option<&str> {
        match word {
            "acc" | "accelerator" => Some("fpga"),
            "gpus" | "xpu" => Some("gpu"),
            "all" | "any" => Some("*"),
            _ => self.devices(word).map(|_| word),
        }
    }
}

fn back_end_word(word: &str) -> Option<&'static str> {
    match word.trim_start_matches("ext_oneapi_") {
        "l0" | "ze" | "level0" => Some("level_zero"),
        "ocl" => Some("opencl"),
        "nvidia" => Some("cuda"),
        "amd" | "rocm" => Some("hip"),
        word => {
            BackEnd::ALL.map(BackEnd::name).into_iter().find(|name| strsim::osa_distance(name, word) <= name.len() / 4)
        }
    }
}

/// `SYCL_DEVICE_FILTER` is a comma list of `BACKEND:TYPE:NUMBER`, each part optional and matched as a substring.
pub(super) fn parse_old_filter(value: &str) -> Result<Selector, String> {
    const TYPES: [(&str, Devices); 5] = [
        ("host", Devices::Host),
        ("cpu", Devices::Cpu),
        ("gpu", Devices::Gpu),
        ("acc", Devices::Fpga),
        ("*", Devices::All),
    ];
    let term = |filter: &str| {
        let mut parts = filter.split(':').filter(|part| !part.is_empty()).peekable();
        let first = parts.peek().copied().unwrap_or_default();
        let back_end = BackEnd::ALL.into_iter().find(|back_end| first.contains(back_end.name()));
        parts.next_if(|part| back_end.is_some() || part.contains('*'));
        let devices = TYPES.into_iter().find(|(name, _)| parts.peek().is_some_and(|part| part.contains(name)));
        parts.next_if(|_| devices.is_some());
        match parts.next() {
            Some(part) if !part.trim_start().starts_with(|first: char| first.is_ascii_digit()) => {
                Err(format!("`{part}` is no back end, type or number"))
            }
            number => {
                let untyped = if number.is_some() { Devices::Numbered } else { Devices::All };
                Ok(Term { back_end, devices: devices.map_or(untyped, |(_, devices)| devices) })
            }
        }
    };
    let kept =
        value.to_lowercase().split(',').filter(|filter| !filter.is_empty()).map(term).collect::<Result<_, _>>()?;
    Ok(Selector { kept: Some(kept), discarded: Vec::new() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::toolchain::doctor::hardware::Device;

    #[test]
    fn malformed_values_are_corrected() {
        let grammar = Grammar::of(None);
        for (value, corrected) in [
            ("", None),
            ("gpu", Some("*:gpu")),
            ("gpu:*", Some("*:gpu")),
            ("0", Some("*:0")),
            ("cpu,gpu", Some("*:cpu,gpu")),
            ("level_zero", Some("level_zero:*")),
            ("level_zero:", Some("level_zero:*")),
            ("level-zero:0", Some("level_zero:0")),
            ("level_zero:gpu:1", Some("level_zero:1")),
            ("ext_oneapi_level_zero:*", Some("level_zero:*")),
            ("opencl:acc", Some("opencl:fpga")),
            ("opencl:cpu:0", Some("opencl:cpu")),
            ("opencl::cpu", Some("opencl:cpu")),
            ("opencl:cpu,level_zero:0,1", Some("opencl:cpu;level_zero:0,1")),
            (" opencl:cpu", Some("opencl:cpu")),
            ("opencl:cpu\r", Some("opencl:cpu")),
            ("\"opencl:cpu\"", Some("opencl:cpu")),
            ("!cuda:*;*:gpu", Some("*:gpu;!cuda:*")),
            ("opencl:cpu.*", None),
            ("vulkan:*", None),
        ] {
            assert!(grammar.parse(value).is_err(), "{value:?}");
            assert_eq!(grammar.correct(value).as_deref(), corrected, "{value:?}");
        }
    }

    #[test]
    fn valid_values_keep_or_hide_the_cpu() {
        for (value, keeps) in [
            ("OpenCL:CPU", true),
            (";opencl:,cpu,;", true),
            ("opencl:0", true),
            ("opencl:*.*.*", true),
            ("!level_zero:*", true),
            ("host:*;*:cpu", true),
            (";", false),
            ("*:gpu", false),
            ("level_zero:0.1", false),
            ("*:*;!opencl:cpu", false),
        ] {
            assert_eq!(
                Grammar::of(None).parse(value).unwrap().permits(BackEnd::OpenCl, Device::Cpu),
                keeps,
                "{value:?}"
            );
        }
        for (value, keeps) in [("cpu", true), ("opencl", true), ("gpu,opencl:cpu:0", true), ("gpu", false), ("", false)]
        {
            assert_eq!(parse_old_filter(value).unwrap().permits(BackEnd::OpenCl, Device::Cpu), keeps, "{value:?}");
        }
        assert!(parse_old_filter("bogus").is_err());
    }

    #[test]
    fn any_value_parses_or_gets_a_correction_that_does() {
        let pieces =
            ["opencl", "level_zero", "gpu", "acc", "*", ":", ":", ";", ",", "!", ".", "0", " ", "\"", "é", "İ"];
        let (mut random, grammar) = (fastrand::Rng::with_seed(1), Grammar::of(None));
        for _ in 0..5000 {
            let value: String = (0..random.usize(..8)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert!(grammar.correct(&value).is_none_or(|corrected| grammar.parse(&corrected).is_ok()), "{value:?}");
            assert!(parse_old_filter(&value).err().is_none_or(|why| why.contains("is no back end")));
        }
    }
}
