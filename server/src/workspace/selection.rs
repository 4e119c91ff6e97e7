//! Which rules are on, and how severe, for each path.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use ignore::gitignore::Gitignore;

use super::Description;
use super::settings::{Level, Settings, Text};
use crate::finding::{Finding, Group, Severity};

const GROUPS: [&str; 7] = ["all", "default", "device", "memory", "build", "tool", "custom"];

/// Rule names or groups, from one place: the settings, an override or the command line.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// Replaces what was chosen before.
    pub select: Option<Vec<String>>,
    pub extend_select: Vec<String>,
    pub ignore: Vec<String>,
}

pub struct Selection {
    known: BTreeMap<String, Description>,
    folder: PathBuf,
    settings: Layer,
    flags: Choice,
    overrides: Vec<(Gitignore, Layer)>,
}

struct Layer {
    choice: Choice,
    severities: Vec<(String, Severity)>,
}

impl Description {
    /// How closely a name or a group names this rule, if it does.
    fn closeness(&self, selector: &str) -> Option<u8> {
        match selector {
            "all" => Some(0),
            "default" if self.on_by_default => Some(1),
            _ if selector == self.group => Some(2),
            _ => (selector == self.name).then_some(3),
        }
    }
}

impl Choice {
    /// The closest selector wins, and `ignore` wins a tie. `None` leaves the rule as it was.
    fn decide(&self, rule: &Description) -> Option<bool> {
        let selectors = self.select.iter().flatten().chain(&self.extend_select);
        // A group does not switch on its opt-in members.
        let selectors = selectors.filter(|selector| rule.on_by_default || *selector != rule.group);
        let selected = selectors.filter_map(|selector| rule.closeness(selector)).max();
        let ignored = self.ignore.iter().filter_map(|selector| rule.closeness(selector)).max();
        if selected.is_some() || ignored.is_some() {
            return Some(selected > ignored);
        }
        // The rules that keep a failure from passing as clean go only when they are ignored.
        let is_guard = rule.on_by_default && rule.group == Group::Tool.name();
        (self.select.is_some() && !is_guard).then_some(false)
    }
}

impl Selection {
    pub fn new(settings: &Settings, flags: &Choice, known: Vec<Description>) -> Result<Self> {
        let known: BTreeMap<String, Description> =
            known.into_iter().map(|rule| (rule.name.to_string(), rule)).collect();
        for selector in flags.select.iter().flatten().chain(&flags.extend_select).chain(&flags.ignore) {
            if let Some(problem) = problem(selector, &known) {
                bail!(problem);
            }
        }
        let selector = |text: &Text| match problem(text.get_ref(), &known) {
            Some(problem) => Err(settings.error(text.span(), &problem)),
            None => Ok(text.get_ref().clone()),
        };
        let selectors = |texts: &[Text]| texts.iter().map(selector).collect::<Result<Vec<_>>>();
        let layer = |select: Option<&[Text]>, extend: &[Text], ignore: &[Text], levels: &BTreeMap<Text, Level>| {
            let select = select.map(selectors).transpose()?;
            let choice = Choice { select, extend_select: selectors(extend)?, ignore: selectors(ignore)? };
            let severities = levels.iter().map(|(name, &level)| Ok((selector(name)?, level.into())));
            anyhow::Ok(Layer { choice, severities: severities.collect::<Result<_>>()? })
        };
        let overrides = settings.overrides.iter().map(|entry| {
            Ok((settings.patterns(&entry.paths)?, layer(None, &entry.extend_select, &entry.ignore, &entry.severity)?))
        });
        Ok(Self {
            settings: layer(settings.select.as_deref(), &settings.extend_select, &settings.ignore, &settings.severity)?,
            overrides: overrides.collect::<Result<_>>()?,
            flags: flags.clone(),
            folder: settings.folder.clone(),
            known,
        })
    }

    /// Makes an opt-in rule one of the default ones.
    pub fn add_to_default(&mut self, name: &str) {
        if let Some(rule) = self.known.get_mut(name) {
            rule.on_by_default = true;
        }
    }

    pub fn describe(&self, name: &str) -> Option<&Description> {
        self.known.get(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.known.keys().map(String::as_str)
    }

    /// Flags win over the settings, but a rule that is ignored for a path stays ignored there.
    pub fn is_enabled(&self, name: &str, path: Option<&Path>) -> bool {
        let Some(rule) = self.known.get(name) else { return true };
        let for_path = self.overrides_of(path).filter_map(|layer| layer.choice.decide(rule)).last();
        let chosen = self.flags.decide(rule).or(for_path).or_else(|| self.settings.choice.decide(rule));
        for_path != Some(false) && chosen.unwrap_or(rule.on_by_default)
    }

    pub fn is_enabled_somewhere(&self, name: &str) -> bool {
        let is_added = |rule: &Description| {
            self.flags.decide(rule).is_none()
                && self.overrides.iter().any(|(_, layer)| layer.choice.decide(rule) == Some(true))
        };
        self.is_enabled(name, None) || self.known.get(name).is_some_and(is_added)
    }

    pub fn apply_severity(&self, finding: &mut Finding) {
        let Some(rule) = self.known.get(finding.rule.as_ref()) else { return };
        let path = finding.location.as_ref().map(|location| location.path());
        let set_by = |layer: &Layer| {
            let named = layer.severities.iter().filter_map(|(name, severity)| Some((rule.closeness(name)?, *severity)));
            named.max().map(|(_, severity)| severity)
        };
        let layers = std::iter::once(&self.settings).chain(self.overrides_of(path));
        finding.severity = layers.filter_map(set_by).last().unwrap_or(finding.severity);
    }

    fn overrides_of(&self, path: Option<&Path>) -> impl Iterator<Item = &Layer> {
        let relative = path.and_then(|path| path.strip_prefix(&self.folder).ok());
        self.overrides.iter().filter_map(move |(patterns, layer)| {
            patterns.matched_path_or_any_parents(relative?, false).is_ignore().then_some(layer)
        })
    }
}

pub fn is_group(name: &str) -> bool {
    GROUPS.contains(&name)
}

fn problem(selector: &str, known: &BTreeMap<String, Description>) -> Option<String> {
    if is_group(selector) || known.contains_key(selector) {
        return None;
    }
    let cure = match suggestion(selector, known.keys().map(String::as_str).chain(GROUPS)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "`sycl-analyzer rule` lists them".into(),
    };
    Some(format!("unknown rule or group `{selector}`; {cure}"))
}

/// The candidate that a mistyped name was most likely meant to be.
pub fn suggestion<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let written = written.to_lowercase().replace('_', "-");
    let likeness = |name: &str| {
        let by_edits = strsim::normalized_damerau_levenshtein(&written, name);
        let overlaps = written.len() > 3 && (name.contains(&written) || written.ends_with(name));
        if overlaps { 0.6 + 0.4 * by_edits } else { by_edits }
    };
    let scored = candidates.into_iter().map(|name| (likeness(name), name)).filter(|(score, _)| *score >= 0.6);
    scored.max_by(|left, right| left.0.total_cmp(&right.0)).map(|(_, name)| name)
}
