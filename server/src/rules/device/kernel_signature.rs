use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new("kernel-signature", Group::Device, Severity::Error, include_str!("kernel_signature.md")),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for launch in facts.launches.iter().filter(|launch| launch.kind != LaunchKind::Other) {
        let Some((callee, first)) = &launch.body else { continue };
        let at = |loc: Loc| declared_at(&callee.declared, loc);
        let mut found = Vec::from_iter(mutability(launch, callee, report));
        if let Some(returned) = &launch.returned_value {
            let finding = report.finding(returned, "the kernel returns a value, and a kernel must return `void`");
            found.push(
                finding
                    .severity(error_if(launch.kind == LaunchKind::SingleTask))
                    .help("store the result in memory instead"),
            );
        }
        if let Some((parameter, (message, help))) =
            callee.function.parameters.first().zip(parameter_problem(launch, *first)).filter(|_| !launch.is_uncertain)
        {
            found.push(report.finding(&at(parameter.loc), message).help(help));
        }
        found
            .into_iter()
            .for_each(|finding| report.add(finding.note(launch.site.location(), "launched here"), &launch.site));
    }
}

fn mutability(launch: &Launch, callee: &Callee, report: &Report) -> Option<Finding> {
    let (decl, end) = (callee.declared.decl, callee.function.parameters_end);
    let at = |loc: Loc| declared_at(&callee.declared, loc);
    let (site, message, title, edit) = if matches!(launch.callable, Ty::Closure(..)) {
        decl.is(Specifiers::MUTABLE).then_some(())?;
        let keyword = at(Loc::at((end + 1..end + 4).find(|&index| at(Loc::at(index)).tokens()[0].is("mutable"))?));
        (
            keyword,
            "the kernel is a `mutable` lambda, and a kernel must be `const`".into(),
            "remove `mutable`",
            remove_word(&keyword),
        )
    } else {
        (!decl.is(Specifiers::CONST_MEMBER | Specifiers::STATIC)).then_some(())?;
        let message = format!("`{}` has no `const` call operator, and a kernel must be `const`", launch.callable);
        (
            at(decl.name_loc),
            message,
            "add `const`",
            insert_after(&at(Loc::at(end)), " const").filter(|_| callee.function.body.is_some()),
        )
    };
    let fix = fix(title, Safety::Unsafe, [edit.filter(|_| !launch.changes_own_state)]);
    Some(report.finding(&site, message).help("keep what changes in local variables of the kernel").fix(fix))
}

fn parameter_problem(launch: &Launch, parameter: Ty) -> Option<(String, String)> {
    let class = Class::of(parameter);
    let is_index = matches!(class, Class::Id | Class::Item) || parameter.scalar().is_some();
    let (given, wanted) = match (launch.kind, launch.dimensions) {
        (LaunchKind::Range, _) if class == Class::NdItem => ("a `range`".into(), "an `id` or an `item`".into()),
        (LaunchKind::NdRange, _) if is_index => ("an `nd_range`".into(), "an `nd_item`".into()),
        (_, Some(count))
            if (is_index || class == Class::NdItem)
                && parameter.argument(0).value().is_some_and(|own| own != count as i64) =>
        {
            (format!("a {count}-dimensional range"), format!("a `{}<{count}>`", parameter.library_name()))
        }
        _ => return None,
    };
    let (given, wanted): (String, String) = (given, wanted);
    Some((
        format!("the kernel takes a `{parameter}`, but it is launched with {given}"),
        format!("take {wanted}, or change the range"),
    ))
}
