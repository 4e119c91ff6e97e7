//! What `removed-api` and `deprecated-api` share.

use crate::rules::prelude::*;

pub(super) fn check(facts: &Facts, report: &mut Report, status: Status, verdict: &str) {
    for old in facts.old_names.iter().filter(|old| old.spelling.status == status) {
        let (location, edits) = match &old.form {
            OldForm::Path(site) => (site.location(), vec![respell_path(old, site)]),
            OldForm::Member { name, object, call } => (name.location(), vec![respell_member(old, name, object, call)]),
            OldForm::Namespace { include, prefixes } => {
                let Some(location) = include.clone().or(prefixes.first().map(Site::location)) else { continue };
                let header =
                    include.iter().map(|include| Some(Edit::replace(include.clone(), "#include <sycl/sycl.hpp>")));
                let edits = header.chain(prefixes.iter().map(|prefix| replace(prefix, "")));
                (location, edits.map(|edit| edit.filter(|_| old.spelling.is_drop_in)).collect())
            }
        };
        let advice = old.spelling.advice;
        let safety = if old.spelling.is_drop_in { Safety::Safe } else { Safety::Unsafe };
        let finding = Finding::new(report.rule, location, format!("`{}` {verdict}", old.name));
        report.findings.push(finding.help(format!("use `{advice}`")).fix(fix(
            format!("use `{advice}`"),
            safety,
            edits,
        )));
    }
}

fn respell_path(old: &OldName, site: &Site) -> Option<Edit> {
    let after = site.code.tokens().get(site.loc.last as usize + 1..)?;
    let advice = old.spelling.advice;
    match after {
        _ if old.spelling.is_drop_in || advice == "std::byte" => replace(site, advice),
        [open, close, ..]
            if advice.ends_with("selector_v")
                && old.spelling.status == Status::Deprecated
                && open.opens()
                && close.closes() =>
        {
            replace(&site.at(Loc { last: site.loc.last + 2, ..site.loc }), advice)
        }
        _ => None,
    }
}

fn respell_member(old: &OldName, name: &Site, object: &Site, call: &Site) -> Option<Edit> {
    let advice = old.spelling.advice;
    let arguments = name.at(Loc { first: name.loc.last + 2, last: call.loc.last - 1 });
    let has_arguments = arguments.loc.first <= arguments.loc.last;
    let receiver = object.editable().filter(|_| token_before(name) == ".");
    match advice {
        _ if old.spelling.is_drop_in => replace(name, advice),
        "get_host_access" if !has_arguments => {
            let tag = [("read", "sycl::read_only"), ("write", "sycl::write_only"), ("read_write", "sycl::read_write")]
                .into_iter()
                .find(|(mode, _)| word_in(call, mode).is_some());
            let is_plain = call.loc.last == name.loc.last + 2 || tag.is_some();
            replace(&name.at(name.loc.to(call.loc)), format!("{advice}({})", tag.map_or("", |(_, tag)| tag)))
                .filter(|_| is_plain)
        }
        "sycl::group_barrier" => {
            let group = if old.name.starts_with("nd_item") { ".get_group()" } else { "" };
            replace(call, format!("{advice}({}{group})", receiver?.text()))
        }
        _ if old.name.starts_with("sub_group::shuffle") && has_arguments => {
            replace(call, format!("{advice}({}, {})", receiver?.text(), arguments.editable()?.text()))
        }
        _ => None,
    }
}
