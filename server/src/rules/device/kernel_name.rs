use crate::rules::prelude::*;

pub(super) const RULE: Rule =
    Rule { info: RuleInfo::new("kernel-name", Group::Device, Severity::Error, include_str!("kernel_name.md")), check };

fn check(facts: &Facts, report: &mut Report) {
    let mut named: Vec<(&Launch, &KernelName)> =
        facts.launches.iter().filter_map(|launch| Some((launch, launch.name.as_ref()?))).collect();
    named.sort_by_key(|(_, name)| name.site.location());
    let mut first_users: FxHashMap<(Ty, usize), (&Launch, &KernelName)> = FxHashMap::default();
    for &(launch, name) in &named {
        let is_functor = name.ty == launch.callable;
        let finding = match first_users.get(&(name.ty, name.unit)) {
            _ if is_functor || !name.ty.is_concrete() || facts.is_adaptive_cpp() => continue,
            _ if let Some(place) = misplaced(name.ty) => report.finding(
                &name.site,
                format!("the kernel name `{}` is declared in {place}, and must be declared in a namespace", name.ty),
            ),
            Some((first, earlier)) if name.instance.zip(earlier.instance).is_some_and(|(one, other)| one != other) => {
                match earlier.site.key() == name.site.key() {
                    true => report.finding(
                        &name.site,
                        format!("two instances of `{}` give their kernels the one name `{}`", launch.function, name.ty),
                    ),
                    false => report
                        .finding(&name.site, format!("`{}` already names another kernel", name.ty))
                        .note(first.site.location(), "first used here"),
                }
            }
            Some((_, earlier)) if earlier.instance.is_some() => continue,
            _ => {
                first_users.insert((name.ty, name.unit), (launch, name));
                continue;
            }
        };
        report.add(
            finding
                .help("remove the name, which SYCL 2020 does not need, or give each kernel its own")
                .fix(removal(name)),
            &launch.site,
        );
    }
}

fn misplaced(name: Ty) -> Option<&'static str> {
    let class = name.instance()?;
    match class.declared.scope.class {
        _ if class.class.enumeration.is_some() => None,
        _ if class.declared.scope.bindings().any(|it| matches!(it.meaning, Meaning::Entity(Entity::Local(_)))) => {
            class.class.is_defined.then_some("a function")
        }
        Some(_)
            if std::ptr::eq(class.declared.scope.code.chunk, class.declared.scope.class?.declared.scope.code.chunk) =>
        {
            Some("a class")
        }
        _ => None,
    }
}

/// Drops `<Name>`, unless a kernel bundle may ask for the name.
fn removal(name: &KernelName) -> Option<Fix> {
    let site = name.site;
    let is_asked_for = site.code.file.tokens.iter().any(|token| token.as_str().starts_with("get_kernel"));
    (!is_asked_for && token_before(&site) != "template" && site.tokens().get(1)?.is("<")).then_some(())?;
    fix(
        "remove the kernel name",
        Safety::Unsafe,
        [replace(&site.at(Loc { first: site.loc.first + 1, ..site.loc }), "")],
    )
}
