use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new("implicit-fp64", Group::Device, Severity::Warning, include_str!("implicit_fp64.md")).opt_in(),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    let body_of = |site: &Site| site.call.map_or(Loc::default(), |call| call.body.0.loc);
    for DeviceFact { site, what } in &facts.device {
        let is_meant = || site.code.slice(body_of(site)).iter().any(|token| token.is("double"));
        let finding = match what {
            Device::DoubleLiteral if !is_meant() => {
                let literal = site.text();
                let is_number = site.tokens()[0].kind == Kind::Number;
                let edit = if is_number {
                    insert_after(site, "f")
                } else {
                    replace(site, format!("static_cast<float>({literal})"))
                };
                report
                    .finding(
                        site,
                        format!("`{literal}` is a `double`, so this kernel needs a device with `aspect::fp64`"),
                    )
                    .help(if is_number { format!("write `{literal}f`") } else { "cast it to `float`".into() })
                    .fix(fix("make the literal a `float`", Safety::Unsafe, [edit]))
            }
            Device::DoubleMaths(name) if !is_meant() => report
                .finding(
                    site,
                    format!(
                        "`{name}` of an integer computes in `double`, so this kernel needs a device with `aspect::fp64`"
                    ),
                )
                .help("cast the argument to `float`"),
            _ => continue,
        };
        report.add(finding, site);
    }
}
