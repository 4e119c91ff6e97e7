//! Turns what the engine covered into statistics and insight, which outlive its arena.

use std::path::Path;

use super::Report;
use super::report::spot;
use crate::cpp::ir::{Literal, Loc};
use crate::sema::{Declared, Ty, Unit};
use crate::source::Location;
use crate::sycl::engine::Coverage;
use crate::sycl::facts::{Device, Facts, Launch};
use crate::sycl::insight::{DeviceFunction, Kernel, Named, Note, Subject};
use crate::sycl::model::{Order, Site, Value};

fn location(declared: &Declared, loc: Loc) -> Location {
    declared.scope.code.location(loc)
}

fn named(declared: &Declared) -> Named {
    Named { location: location(declared, declared.decl.name_loc), name: declared.decl.name.to_string() }
}

pub(super) fn note_missing_includes(unit: &Unit, path: &Path, report: &mut Report) {
    let missing = unit.text.unread.iter().filter(|(at, _, is_library)| !is_library && at.path() == path);
    report
        .statistics
        .missing_includes
        .extend(missing.map(|(at, name, _)| Named { location: at.clone(), name: name.clone() }));
}

pub(super) fn summarize(facts: &Facts, coverage: &Coverage, wants_insight: bool, report: &mut Report) {
    let statistics = &mut report.statistics;
    statistics.steps += coverage.steps;
    let bodies = facts.launches.iter().filter_map(|launch| launch.body.as_ref().map(|(callee, _)| &callee.declared));
    statistics.kernels.extend(bodies.map(|declared| spot(&location(declared, declared.decl.name_loc))));
    statistics
        .device_functions
        .extend(coverage.device_functions.values().map(|(it, _)| spot(&location(it, it.decl.name_loc))));
    statistics.damaged_functions.extend(coverage.damaged.iter().map(|(declared, _)| named(declared)));
    statistics
        .damaged_device_functions
        .extend(coverage.damaged.iter().filter(|(_, on_device)| *on_device).map(|(it, _)| named(it)));
    statistics.exhausted_budgets.extend(coverage.cut_short.iter().map(named));
    for (call, unresolved) in coverage.calls.values() {
        match unresolved {
            Some(callee) => drop(
                statistics.unresolved_device_calls.insert(Named { location: call.location(), name: callee.text() }),
            ),
            None => drop(statistics.resolved_device_calls.insert(spot(&call.location()))),
        }
    }
    if !wants_insight {
        return;
    }
    let insight = &mut report.insight;
    let kernels: Vec<Option<Kernel>> = facts.launches.iter().map(kernel).collect();
    for (declared, launches) in
        coverage.device_functions.values().filter(|(it, _)| it.decl.name_loc.first != it.decl.loc.first)
    {
        let reaching = launches.iter().filter_map(|&number| kernels.get(number)?.as_ref());
        let Named { location: name_location, name } = named(declared);
        let kernels =
            reaching.map(|kernel| Named { location: kernel.body.clone(), name: kernel.name.clone() }).collect();
        insight.device_functions.push(DeviceFunction {
            name_location,
            name,
            body: location(declared, declared.decl.loc),
            kernels,
        });
    }
    insight.kernels.extend(kernels.into_iter().flatten());
    insight.notes.extend(coverage.notes.iter().filter_map(note));
    let at = |site: &Site, name: &str| Named { location: site.location(), name: name.into() };
    insight.external_calls.extend(coverage.external_calls.iter().map(|(site, name)| at(site, name)));
    insight.device_selections.extend(coverage.device_selections.iter().map(|(site, name)| at(site, name)));
    insight.aspect_uses.extend(coverage.aspect_uses.iter().map(|(site, name)| at(site, name)));
    let doubles =
        facts.device.iter().filter(|fact| matches!(fact.what, Device::DoubleLiteral | Device::DoubleMaths(_)));
    insight.aspect_uses.extend(doubles.map(|fact| at(&fact.site, "fp64")));
}

fn kernel(launch: &Launch) -> Option<Kernel> {
    let declared = &launch.body.as_ref()?.0.declared;
    let blocks = |writes: bool| {
        let accesses = launch.accesses.iter().filter(|it| if writes { it.kind.writes() } else { it.kind.reads() });
        let holder = |block| {
            launch.captures.iter().find(|it| it.value.pointer().is_some_and(|it| it.block == block)).map(|it| it.name)
        };
        let mut names: Vec<String> = accesses
            .map(|it| {
                holder(it.pointer.block).map_or_else(|| it.pointer.block.0.called(&it.site), |name| name.to_string())
            })
            .collect();
        names.sort();
        names.dedup();
        names
    };
    let name = match (&launch.name, launch.callable) {
        (Some(name), _) => name.ty.to_string(),
        (_, Ty::Class(functor)) => functor.0.name().to_string(),
        _ => launch.function.to_string(),
    };
    let code = declared.scope.code;
    let head = Loc {
        last: declared.decl.function()?.body.as_ref().map_or(declared.decl.loc.last, |body| body.loc.first),
        ..declared.decl.loc
    };
    let sub_group_size = code.attributes(head).iter().find_map(|attribute| {
        let tokens = &attribute.tokens
            [attribute.tokens.iter().position(|token| token.as_str().ends_with("reqd_sub_group_size"))?..];
        let value = tokens
            .get(2)
            .and_then(Literal::of)
            .and_then(|it| if let Literal::Integer(value, _) = it { Some(value) } else { None });
        Some((
            code.file.token_location(&tokens[0], &tokens[0]),
            value.filter(|_| tokens.get(3).is_some_and(|close| close.closes())),
        ))
    });
    Some(Kernel {
        body: location(declared, declared.decl.loc),
        launch: launch.site.location(),
        name,
        function: launch.function.to_string(),
        captures: launch.captures.iter().map(|capture| capture.name.to_string()).collect(),
        reads: blocks(false),
        writes: blocks(true),
        sub_group_size,
        hidden_from_device_pass: false,
    })
}

fn note((site, value, is_declaration): &(Site, Value, bool)) -> Option<Note> {
    let (subject, label, size, origin) = match value {
        Value::Pointer(pointer) => {
            let block = pointer.block.0;
            let written = block
                .size_argument
                .map(|(size, _, counts)| format!("{} {}", size.text(), if counts { "elements" } else { "bytes" }));
            let size = written.or_else(|| Some(format!("{} bytes", block.size?.value()?)));
            (Subject::Pointer, block.origin.label(), size, Some(block.site))
        }
        Value::Queue(queue) => (
            Subject::Queue,
            if queue.0.order.get() == Order::InOrder { "in-order" } else { "out-of-order" },
            None,
            queue.0.construction,
        ),
        _ => return None,
    };
    Some(Note {
        location: site.location(),
        subject,
        label,
        size,
        origin: origin.map(|origin| origin.location()),
        is_declaration: *is_declaration,
    })
}
