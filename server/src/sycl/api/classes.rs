use super::names::{last_name, vector_type};
use crate::cpp::Symbol;
use crate::cpp::ir::Scalar;
use crate::sema::{External, Ty};

/// How a library class behaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Queue,
    Handler,
    Event,
    Context,
    Buffer,
    Accessor,
    LocalAccessor,
    HostAccessor,
    /// What one subscript of a many-dimensional accessor gives.
    Subscript,
    /// Another host-only class of the SYCL runtime.
    Runtime,
    Properties,
    Range,
    Id,
    NdRange,
    Item,
    NdItem,
    Group,
    SubGroup,
    /// A pointer in a wrapper: `multi_ptr`, `span`.
    View,
    Atomic,
    UsmAllocator,
    /// `vec`, `marray`, `complex`: arithmetic keeps the type.
    Numeric,
    DeviceGlobal,
    Stream,
    DevicePolicy,
    /// Owns contiguous heap memory.
    Vector,
    String,
    /// Owns heap memory that is not followed.
    Collection,
    Array,
    SmartPointer,
    Function,
    /// Holds its template arguments by value.
    Tuple,
    Other,
}

impl Class {
    pub fn of(ty: Ty) -> Self {
        if let Ty::External(external) = ty { Self::named(&external.name) } else { Self::Other }
    }

    #[rustfmt::skip]
    pub fn named(name: &str) -> Self {
        if let Some(name) = name.strip_prefix("sycl::") {
            return match name {
                "queue" => Self::Queue,
                "handler" => Self::Handler,
                "event" => Self::Event,
                "context" => Self::Context,
                "buffer" => Self::Buffer,
                "accessor" => Self::Accessor,
                "local_accessor" => Self::LocalAccessor,
                "host_accessor" => Self::HostAccessor,
                "(subscript)" => Self::Subscript,
                "device" | "platform" | "kernel" | "kernel_bundle" | "kernel_id" => Self::Runtime,
                "property_list" => Self::Properties,
                "range" => Self::Range,
                "id" => Self::Id,
                "nd_range" => Self::NdRange,
                "item" | "h_item" => Self::Item,
                "nd_item" => Self::NdItem,
                "group" => Self::Group,
                "sub_group" | "ext::oneapi::sub_group" => Self::SubGroup,
                "multi_ptr" | "global_ptr" | "local_ptr" | "private_ptr" | "raw_global_ptr" | "raw_local_ptr"
                | "decorated_global_ptr" | "decorated_local_ptr" | "device_ptr" | "host_ptr" | "span" => Self::View,
                "atomic_ref" | "ext::oneapi::atomic_ref" | "atomic" => Self::Atomic,
                "usm_allocator" => Self::UsmAllocator,
                "vec" | "marray" => Self::Numeric,
                "stream" => Self::Stream,
                _ if matches!(last_name(name), "device_global" | "specialization_id") => Self::DeviceGlobal,
                _ => Self::Other,
            };
        }
        match name.strip_prefix("std::") {
            Some("vector" | "valarray") => Self::Vector,
            Some("string" | "wstring" | "basic_string") => Self::String,
            Some("map" | "set" | "multimap" | "multiset" | "unordered_map" | "unordered_set" | "list" | "forward_list"
                | "deque" | "stack" | "queue" | "priority_queue" | "stringstream" | "ostringstream") => Self::Collection,
            Some("array") => Self::Array,
            Some("span") => Self::View,
            Some("unique_ptr" | "shared_ptr") => Self::SmartPointer,
            Some("function") => Self::Function,
            Some("complex") => Self::Numeric,
            Some("pair" | "tuple" | "optional" | "variant") => Self::Tuple,
            _ if name.starts_with("oneapi::dpl::") && last_name(name) == "device_policy" => Self::DevicePolicy,
            _ => Self::Other,
        }
    }

    pub fn is_accessor(self) -> bool {
        matches!(self, Self::Accessor | Self::LocalAccessor | Self::HostAccessor | Self::Subscript)
    }

    /// Its value is the address of its elements.
    pub fn is_indexable(self) -> bool {
        self.is_accessor()
            || matches!(self, Self::Vector | Self::String | Self::Array | Self::SmartPointer | Self::View)
    }

    /// Only a kernel is ever given one.
    pub fn is_work_item_handle(self) -> bool {
        matches!(self, Self::Item | Self::NdItem | Self::Group | Self::SubGroup)
    }

    pub fn owns_heap_memory(self) -> bool {
        matches!(self, Self::Vector | Self::String | Self::Collection)
    }

    /// The library types that are only other names of a type.
    pub fn alias<'a>(name: Symbol, arena: &'a bumpalo::Bump) -> Option<Ty<'a>> {
        let external = |name: &str, arguments: &[Ty<'a>]| {
            Ty::External(arena.alloc(External { name: name.into(), arguments: arena.alloc_slice_copy(arguments) }))
        };
        let scalar = |name: &str| match name {
            "char" => Some(Scalar::Char),
            "short" => Some(Scalar::Short),
            "int" => Some(Scalar::Int),
            "long" => Some(Scalar::Long),
            "half" => Some(Scalar::Half),
            "float" => Some(Scalar::Float),
            "double" => Some(Scalar::Double),
            _ => Scalar::named(name),
        };
        match name.as_str() {
            "dpct::queue_ptr" | "syclcompat::queue_ptr" => Some(Ty::Pointer(arena.alloc(external("sycl::queue", &[])))),
            "dpct::event_ptr" | "syclcompat::event_ptr" => Some(Ty::Pointer(arena.alloc(external("sycl::event", &[])))),
            "dpct::rng::host_rng_ptr" => Some(Ty::Pointer(arena.alloc(external("dpct::rng::rng_generator_base", &[])))),
            "std::byte" | "sycl::byte" => Some(Ty::Scalar(Scalar::UnsignedChar)),
            name => match vector_type(name.strip_prefix("sycl::")?) {
                Some((element, width)) => {
                    Some(external("sycl::vec", &[Ty::Scalar(scalar(element)?), Ty::Value(width)]))
                }
                None => scalar(name.strip_prefix("sycl::")?).map(Ty::Scalar),
            },
        }
    }
}

pub fn is_runtime_class(class: Class) -> bool {
    matches!(class, Class::Queue | Class::Event | Class::Context | Class::Buffer | Class::Runtime | Class::HostAccessor)
}
