//! The layers that a process would load, as they are shown to the user.

use std::path::PathBuf;

use super::Launch;
use super::back_ends::BackEnd;
use super::libraries::chosen_by;
use super::load::{Loaded, Opened};
use super::runtime::{Runtime, UR_LOADER, is_runtime, release_of, year_of};
use crate::finding::distinct;
use crate::toolchain::elf::Release;
use crate::toolchain::loader::{Library, Reason};

#[derive(Debug, Default)]
pub struct Stack {
    /// The programs and libraries that load it.
    pub roots: Vec<PathBuf>,
    /// The compiler that built the first of them.
    pub built_with: Option<Release>,
    /// Where the SYCL runtime lies, if one is found.
    pub runtime: Option<PathBuf>,
    pub layers: Vec<Layer>,
    /// Those that it would list, each with its back end.
    pub devices: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layer {
    pub name: String,
    pub release: Option<String>,
    /// `None` for what is not found, or is built into the layer above.
    pub directory: Option<PathBuf>,
    /// Why this copy won.
    pub chosen_by: Option<String>,
    /// Such as `not found`.
    pub remark: Option<&'static str>,
    pub below: Vec<Layer>,
}

impl Stack {
    pub(super) fn new(launch: Launch, loaded: &Loaded, runtime: Option<&Runtime>) -> Self {
        let process = &loaded.process;
        let runtimes = process.libraries().iter().filter(|library| is_runtime(library.soname()));
        let mut layers: Vec<Layer> = runtimes.map(|library| Layer::of(launch, library)).collect();
        if let Some(first) = layers.first_mut() {
            first.below.extend(process.library(UR_LOADER).map(|loader| Layer::of(launch, loader)));
        }
        layers.extend(
            process.library("libstdc++.so.6").filter(|_| runtime.is_some()).map(|library| Layer::of(launch, library)),
        );
        layers.extend(distinct(&loaded.missing).into_iter().map(|name| Layer::missing(name)));
        Self {
            roots: vec![launch.root.path.clone()],
            built_with: loaded.root.elf.release().filter(|_| !is_runtime(loaded.root.soname())),
            runtime: runtime.map(|runtime| runtime.library.path.clone()),
            layers,
            devices: Vec::new(),
        }
    }

    pub(super) fn add_back_ends(&mut self, back_ends: Vec<Layer>, devices: Vec<String>) {
        self.devices = devices;
        if let Some(runtime) = self.layers.first_mut() {
            runtime.below.extend(back_ends);
        }
    }
}

/// Joins the stacks of the same files, whatever led to them.
pub(super) fn group(stacks: Vec<Stack>) -> Vec<Stack> {
    fn same_files(one: &[Layer], other: &[Layer]) -> bool {
        let is_same = |(one, other): (&Layer, &Layer)| {
            (&one.name, &one.directory, one.remark) == (&other.name, &other.directory, other.remark)
                && same_files(&one.below, &other.below)
        };
        one.len() == other.len() && one.iter().zip(other).all(is_same)
    }
    let mut groups: Vec<Stack> = Vec::new();
    for stack in stacks.into_iter().filter(|stack| !stack.roots.is_empty()) {
        match groups.iter_mut().find(|group| group.devices == stack.devices && same_files(&group.layers, &stack.layers))
        {
            Some(group) => group.roots.extend(stack.roots),
            None => groups.push(stack),
        }
    }
    groups
}

impl Layer {
    pub(super) fn of(launch: Launch, library: &Library) -> Self {
        let real = launch.sysroot.real_path(&library.path).unwrap_or_default();
        let in_name = super::file_names::name_of(&real).split_once(".so.").map(|(_, number)| number.to_owned());
        let release = release_of(launch.sysroot, &library.path).map(|release| release.to_string());
        let release = release.or_else(|| year_of(library.soname()).map(|year| format!("{year}.x")));
        Self {
            name: super::file_names::name_of(&library.path).into(),
            release: release.or(in_name.filter(|number| number.contains('.'))),
            directory: Some(library.directory().into()),
            chosen_by: library.requester.as_ref().map(|requester| match library.reason {
                Reason::Named if library.directory().starts_with(requester.directory()) => {
                    format!("beside {}", requester.soname())
                }
                _ => chosen_by(&library.reason),
            }),
            ..Self::default()
        }
    }

    pub(super) fn of_opened(launch: Launch, opened: &Opened) -> Self {
        Self { remark: opened.fault.as_ref().map(|_| "does not load"), ..Self::of(launch, &opened.library) }
    }

    pub(super) fn of_back_end(launch: Launch, runtime: &Runtime, back_end: BackEnd, opened: &Opened) -> Self {
        match opened.library.path == runtime.library.path {
            true => Self { name: back_end.name().into(), remark: Some("built in"), ..Self::default() },
            false => Self::of_opened(launch, opened),
        }
    }

    pub(super) fn missing(name: &str) -> Self {
        Self { name: name.into(), remark: Some("not found"), ..Self::default() }
    }

    pub(super) fn chosen_by(self, source: String) -> Self {
        Self { chosen_by: Some(source), ..self }
    }

    pub(super) fn above(mut self, below: impl IntoIterator<Item = Self>) -> Self {
        self.below.extend(below);
        self
    }
}
