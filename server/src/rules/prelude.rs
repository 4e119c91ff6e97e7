//! The vocabulary that rules are written in.

pub(super) use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use super::Rule;
pub(super) use super::edits::*;
pub(super) use super::report::*;
pub(super) use crate::cpp::ir::{CaptureMode, Lambda, Loc, Specifiers, Type};
pub(super) use crate::cpp::{Kind, Symbol, Token, spell};
pub(super) use crate::finding::{Edit, Finding, Fix, Group, RuleInfo, Safety, Severity};
pub(super) use crate::sema::{Callee, Declared, Entity, Meaning, Same, Ty};
pub(super) use crate::sycl::api::{Class, Restriction, Status, last_name};
pub(super) use crate::sycl::bounds::{self, Overrun};
pub(super) use crate::sycl::facts::*;
pub(super) use crate::sycl::model::*;
pub(super) use crate::sycl::races::{Hazard, Race, races};
pub(super) use crate::sycl::sizes::{self, Mismatch};
