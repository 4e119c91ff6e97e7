//! One view of built-in and custom rules, for choosing, listing and documenting them.

use std::borrow::Cow;

use super::CustomRule;
use crate::finding::{RuleInfo, Severity};

#[derive(Clone, Debug)]
pub struct Description {
    pub name: Cow<'static, str>,
    pub group: &'static str,
    pub severity: Severity,
    pub on_by_default: bool,
    origin: Origin,
}

#[derive(Clone, Debug)]
enum Origin {
    BuiltIn(&'static RuleInfo),
    Query(CustomRule),
}

impl Description {
    /// The built-in rules by group and name, then these.
    pub fn all(custom: &[CustomRule]) -> Vec<Self> {
        let mut built_in: Vec<&RuleInfo> = super::rules().collect();
        built_in.sort_by_key(|rule| (rule.group, rule.name));
        built_in.dedup_by_key(|rule| rule.name);
        let built_in = built_in.into_iter().map(|rule| Self {
            name: rule.name.into(),
            group: rule.group.name(),
            severity: rule.severity,
            on_by_default: rule.on_by_default,
            origin: Origin::BuiltIn(rule),
        });
        let custom = custom.iter().map(|rule| Self {
            name: rule.name.clone().into(),
            group: "custom",
            severity: rule.severity,
            on_by_default: rule.on_by_default,
            origin: Origin::Query(rule.clone()),
        });
        built_in.chain(custom).collect()
    }

    pub fn summary(&self) -> &str {
        match &self.origin {
            Origin::BuiltIn(rule) => rule.summary(),
            Origin::Query(rule) => rule.summary(),
        }
    }

    /// Markdown.
    pub fn page(&self) -> Cow<'static, str> {
        match &self.origin {
            Origin::BuiltIn(rule) => rule.page.into(),
            Origin::Query(rule) => rule.page().into(),
        }
    }
}
