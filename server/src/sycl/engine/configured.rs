//! Calls of the functions that a project's settings describe.

use super::Machine;
use crate::cpp::ir::Loc;
use crate::sema::Ty;
use crate::sycl::api::Restriction;
use crate::sycl::facts::Device;
use crate::sycl::model::*;

impl<'a> Machine<'a> {
    pub(super) fn has_configured_functions(&self) -> bool {
        let dialect = self.facts.dialect;
        [
            &dialect.host_only_functions,
            &dialect.waiting_functions,
            &dialect.device_allocators,
            &dialect.shared_allocators,
            &dialect.host_allocators,
        ]
        .iter()
        .any(|names| !names.is_empty())
    }

    /// A function that the settings describe.
    pub(super) fn configured_call(
        &mut self,
        name: Option<crate::cpp::Symbol>,
        arguments: &[Operand<'a>],
        name_loc: Loc,
        loc: Loc,
    ) -> Option<Operand<'a>> {
        let (name, dialect) = (name?, self.facts.dialect);
        let lists = |names: &[String]| names.iter().any(|listed| listed.trim_start_matches("::") == name.as_str());
        let allocators = [
            (&dialect.device_allocators, UsmKind::Device),
            (&dialect.shared_allocators, UsmKind::Shared),
            (&dialect.host_allocators, UsmKind::Host),
        ];
        if self.on_device() && lists(&dialect.host_only_functions) {
            self.note_device(
                name_loc,
                Device::Library { name, restriction: Restriction::Project, redeclared_external: None },
            );
        } else if lists(&dialect.waiting_functions) {
            self.complete(u128::MAX, None);
        } else {
            let (_, kind) = allocators.into_iter().find(|(names, _)| lists(names))?;
            let block = Block { is_managed: true, ..self.block(Origin::Usm(kind), Ty::Void, loc) };
            return Some(Operand::new(Ty::Unknown, self.point_to(block), loc));
        }
        Some(self.opaque_call(None, None, arguments, loc))
    }
}
