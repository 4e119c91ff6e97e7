use crate::rules::prelude::*;

pub(super) const RULE: Rule =
    Rule { info: RuleInfo::new("kernel-rtti", Group::Device, Severity::Error, include_str!("kernel_rtti.md")), check };

fn check(facts: &Facts, report: &mut Report) {
    for DeviceFact { site, what } in &facts.device {
        let (keyword, help) = match what {
            Device::TypeId => ("typeid", "ask at compile time, with `std::is_same_v`"),
            Device::DynamicCast => ("dynamic_cast", "keep a tag in the object, and use `static_cast`"),
            _ => continue,
        };
        if token_before(site) == "=="
            && matches!(what, Device::TypeId)
            && token_before(&site.at(Loc::at(site.loc.first - 1))) == ")"
        {
            continue;
        }
        let finding =
            report.finding(site, format!("`{keyword}` in device code, which has no run-time type information"));
        report.add(finding.help(help).fix(same_type_fix(site)), site);
    }
}

/// `typeid(A) == typeid(B)` on two types.
fn same_type_fix(first: &Site) -> Option<Fix> {
    let tokens = first.code.tokens().get(first.loc.first as usize..)?;
    let [_, _, one, _, equals, second, _, other, close, ..] = tokens else { return None };
    let is_type = |name: &Token| {
        name.kind == Kind::Keyword || name.as_str().starts_with(char::is_uppercase) || name.as_str().ends_with("_t")
    };
    (equals.is("==") && second.is("typeid") && close.is(")") && is_type(one) && is_type(other)).then_some(())?;
    let whole = first.at(Loc { first: first.loc.first, last: first.loc.first + 8 });
    fix(
        "compare the types at compile time",
        Safety::Safe,
        [replace(&whole, format!("std::is_same_v<{}, {}>", one.text, other.text))],
    )
}
