use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new("mismatched-free", Group::Memory, Severity::Error, include_str!("mismatched_free.md")),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for release in &facts.releases {
        let (block, name) = (release.pointer.block.0, release.argument.subject());
        let is_usm = matches!(block.origin, Origin::Usm(_));
        let (message, help) = match release.releaser {
            Releaser::Sycl if block.origin.is_plain_host_memory() => (
                format!("`sycl::free` is given `{name}`, which is host {} memory and not USM", block.origin.label()),
                "release it in the way that matches its allocation",
            ),
            Releaser::Sycl if is_usm && release.pointer.offset.value().is_some_and(|offset| offset != 0) => (
                format!("`sycl::free` is given `{name}`, which does not point to the start of its block"),
                "free the pointer that the allocation returned",
            ),
            Releaser::Free if is_usm => {
                (format!("`{name}` is USM, which the C library must not release"), "release it with `sycl::free`")
            }
            Releaser::Delete if is_usm => {
                (format!("`{name}` is USM, which `delete` must not release"), "release it with `sycl::free`")
            }
            Releaser::SmartPointer => {
                ("this smart pointer will `delete` USM".into(), "give it a deleter that calls `sycl::free`")
            }
            _ => continue,
        };
        let finding = report.finding(&release.site, message).severity(error_if(release.is_certain));
        report.add(
            finding.note(block.site.location(), "allocated here").help(help).fix(matching_release(release)),
            &release.site,
        );
    }
}

fn matching_release(release: &Release) -> Option<Fix> {
    let (block, pointer) = (release.pointer.block.0, release.argument.editable()?);
    let (allocation, pointer) = (block.site.tokens(), pointer.text());
    (release.is_certain && release.site.call.map(Same) == block.site.call.map(Same)).then_some(())?;
    let replacement = match release.releaser {
        Releaser::Free if word_in(&release.site, "realloc").is_some() => return None,
        Releaser::Free | Releaser::Delete => {
            format!("sycl::free({pointer}, {})", block.queue_argument?.editable()?.text())
        }
        Releaser::Sycl if block.origin != Origin::Heap || block.is_managed => return None,
        Releaser::Sycl if allocation[0].is("new") => {
            format!("delete{} {pointer}", if allocation.iter().any(|it| it.is("[")) { "[]" } else { "" })
        }
        Releaser::Sycl => word_in(&block.site, "malloc")
            .or(word_in(&block.site, "calloc"))
            .map(|_| format!("std::free({pointer})"))?,
        Releaser::SmartPointer => return None,
    };
    fix("use the matching release", Safety::Safe, [replace(&release.site, replacement)])
}
