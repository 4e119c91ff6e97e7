//! The owned form of C++ that every later layer reads. Positions are token indices within a chunk.

mod operator;
mod scalar;

use std::sync::{Arc, OnceLock};

pub use operator::{BinaryOp, UnaryOp};
pub use scalar::{Literal, Scalar};

use super::{Limit, Symbol};

/// The first and the last token.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Loc {
    pub first: u32,
    pub last: u32,
}

impl Loc {
    pub fn at(token: u32) -> Self {
        Self { first: token, last: token }
    }

    pub fn to(self, end: Self) -> Self {
        Self { first: self.first, last: end.last }
    }

    pub fn contains(self, inner: Self) -> bool {
        self.first <= inner.first && inner.last <= self.last
    }
}

#[derive(Debug, Default)]
pub struct Syntax {
    pub declarations: Vec<Decl>,
    pub is_damaged: bool,
    pub limit: Option<Limit>,
}

#[derive(Debug)]
pub struct Path {
    pub is_global: bool,
    /// Never empty. A leading `decltype(e)` is a segment of that name with `e` as its argument.
    pub segments: Box<[Segment]>,
    pub loc: Loc,
}

#[derive(Debug)]
pub struct Segment {
    pub name: Symbol,
    pub arguments: Option<Box<[TemplateArgument]>>,
}

/// A lone name reads as a type, and lookup settles what it is.
#[derive(Debug)]
pub enum TemplateArgument {
    Type(Type),
    Value(Expr),
}

impl Path {
    pub fn last(&self) -> &Segment {
        &self.segments[self.segments.len() - 1]
    }

    pub fn as_plain_name(&self) -> Option<Symbol> {
        (!self.is_global && self.segments.len() == 1).then(|| self.segments[0].name)
    }
}

/// The declarators of one declaration share its base type.
#[derive(Clone, Debug, Default)]
pub enum Type {
    #[default]
    Unknown,
    Auto,
    Void,
    Scalar(Scalar),
    Named(Arc<Path>),
    /// `class X`, which declares `X` if nothing else does.
    Elaborated(Arc<Path>),
    Decltype(Arc<Expr>),
    Const(Arc<Type>),
    Pointer(Arc<Type>),
    Reference(Arc<Type>),
    RvalueReference(Arc<Type>),
    Array(Arc<Type>, Option<Arc<Expr>>),
    Function,
    Expansion(Arc<Type>),
}

impl Type {
    /// Without references and `const` at the top.
    pub fn bare(&self) -> &Self {
        match self {
            Self::Const(inner) | Self::Reference(inner) | Self::RvalueReference(inner) => inner.bare(),
            _ => self,
        }
    }

    pub fn is_reference(&self) -> bool {
        matches!(self, Self::Reference(_) | Self::RvalueReference(_))
    }

    /// Whether the object, or for a reference what it names, is written as `const`.
    pub fn is_const(&self) -> bool {
        match self {
            Self::Reference(inner) | Self::RvalueReference(inner) | Self::Array(inner, _) => inner.is_const(),
            _ => matches!(self, Self::Const(_)),
        }
    }
}

#[derive(Debug)]
pub struct Decl {
    pub name: Symbol,
    pub name_loc: Loc,
    /// From the first token after any template header.
    pub loc: Loc,
    /// The name as written, when it has a qualifier or template arguments.
    pub path: Option<Path>,
    /// The parameter lists of the template headers, outermost first.
    pub templates: Vec<Vec<TemplateParameter>>,
    pub specifiers: Specifiers,
    pub kind: DeclKind,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Specifiers: u16 {
        const STATIC = 1;
        const EXTERN = 1 << 1;
        const INLINE = 1 << 2;
        const CONSTEXPR = 1 << 3;
        const THREAD_LOCAL = 1 << 4;
        const VIRTUAL = 1 << 5;
        const FRIEND = 1 << 6;
        const CONST_MEMBER = 1 << 7;
        const MUTABLE = 1 << 8;
        const DEFAULTED = 1 << 9;
        const DELETED = 1 << 10;
        const PURE = 1 << 11;
        /// Has a `requires` clause.
        const CONSTRAINED = 1 << 12;
        const CONSTEVAL = 1 << 13;
        /// `auto &[a, b]`.
        const BINDS_REFERENCE = 1 << 14;
    }
}

#[derive(Debug)]
pub enum DeclKind {
    Variable(Variable),
    /// `auto [a, b] = e`.
    Bindings(Vec<Symbol>, Option<Expr>),
    Function(Box<Function>),
    Class(Box<Class>),
    /// The last explicit value, and how many enumerators later this one comes.
    Enumerator(Option<Arc<Expr>>, i64),
    Alias(Type),
    Using,
    UsingNamespace,
    NamespaceAlias,
}

#[derive(Debug, Default)]
pub struct Variable {
    pub ty: Type,
    pub type_loc: Loc,
    /// `T v(a, b)` and `T v{a, b}` hold a list.
    pub value: Option<Expr>,
}

#[derive(Debug)]
pub struct TemplateParameter {
    pub name: Symbol,
    /// The type of a non-type parameter.
    pub ty: Option<Type>,
    pub default: Option<TemplateArgument>,
    pub is_pack: bool,
}

#[derive(Debug, Default)]
pub struct Function {
    pub result: Type,
    pub parameters: Vec<Parameter>,
    /// Ends in a C `...`.
    pub is_variadic: bool,
    /// A constructor's member and base initialisers.
    pub initializers: Vec<(Path, Expr)>,
    /// The `)` of the parameter list.
    pub parameters_end: u32,
    pub body: Option<LazyBody>,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: Symbol,
    pub name_loc: Loc,
    pub loc: Loc,
    pub ty: Type,
    pub default: Option<Expr>,
    pub is_pack: bool,
}

#[derive(Debug)]
pub struct LazyBody {
    pub loc: Loc,
    pub(super) parsed: OnceLock<Body>,
}

#[derive(Debug, Default)]
pub struct Body {
    pub statements: Vec<Stmt>,
    /// Some of it did not parse, so nothing follows from what it seems to lack.
    pub is_damaged: bool,
    pub limit: Option<Limit>,
}

#[derive(Debug, Default)]
pub struct Class {
    pub bases: Vec<Type>,
    pub members: Vec<Decl>,
    pub is_defined: bool,
    pub is_union: bool,
    pub enumeration: Option<Enumeration>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enumeration {
    Plain,
    /// Scoped, or with a stated underlying type.
    Fixed,
}

#[derive(Debug)]
pub struct Stmt {
    pub loc: Loc,
    pub kind: StmtKind,
}

#[derive(Debug)]
pub enum StmtKind {
    Block(Vec<Stmt>),
    Declare(Vec<Decl>),
    Expr(Expr),
    If(Box<If>),
    Loop(Box<Loop>),
    Switch(Box<Switch>),
    Return(Option<Expr>),
    Break,
    Continue,
    Goto(Symbol),
    Label(Symbol),
    /// The block, then each handler with its parameter declared first.
    Try(Vec<Stmt>),
}

#[derive(Debug)]
pub struct If {
    pub is_constexpr: bool,
    pub condition: Expr,
    pub then: Stmt,
    pub otherwise: Option<Stmt>,
}

/// An initialiser is lowered to a block around the loop.
#[derive(Debug)]
pub struct Loop {
    pub condition: Option<Expr>,
    pub step: Option<Expr>,
    pub tests_first: bool,
    /// The variable and the range of a range-based `for`.
    pub each: Option<(Decl, Expr)>,
    pub body: Stmt,
    /// The plain names that the loop assigns to, once for each assignment.
    pub assigned: Vec<Symbol>,
}

#[derive(Debug)]
pub struct Switch {
    pub value: Expr,
    /// `default` has no label.
    pub cases: Vec<(Option<Expr>, Vec<Stmt>)>,
}

#[derive(Debug)]
pub struct Expr {
    pub loc: Loc,
    pub kind: ExprKind,
}

#[derive(Debug)]
pub enum ExprKind {
    Literal(Literal),
    This,
    Name(Path),
    Member(Box<Member>),
    Call(Box<Expr>, Box<[Expr]>),
    /// `T{…}`, `int(…)`.
    Construct(Box<Type>, Box<[Expr]>),
    Index(Box<[Expr; 2]>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<[Expr; 2]>),
    Assign(Option<BinaryOp>, Box<[Expr; 2]>),
    Conditional(Box<[Expr; 3]>),
    Cast(Box<(Type, Expr)>),
    DynamicCast(Box<(Type, Expr)>),
    SizeOf(Box<TemplateArgument>),
    SizeOfPack(Symbol),
    New(Box<New>),
    Delete(Box<Expr>),
    Throw(Option<Box<Expr>>),
    TypeId,
    Lambda(Box<Lambda>),
    List(Box<[Expr]>),
    Designated(Symbol, Box<Expr>),
    Expansion(Box<Expr>),
    /// The operands; one of them holds a pack.
    Fold(BinaryOp, Box<[Expr]>),
    /// `object.*pointer`.
    PointerToMember(Box<Expr>),
    Statements(Box<Stmt>),
    Unknown,
}

#[derive(Debug)]
pub struct Member {
    pub object: Expr,
    pub is_arrow: bool,
    pub path: Path,
}

#[derive(Debug)]
pub struct New {
    pub ty: Type,
    pub placement: Box<[Expr]>,
    pub count: Option<Expr>,
    pub arguments: Box<[Expr]>,
}

#[derive(Debug)]
pub struct Lambda {
    /// Its `operator()`.
    pub decl: Decl,
    pub introducer: Loc,
    pub default_capture: Option<CaptureMode>,
    pub captures: Vec<Capture>,
    /// Each outside name that the body evaluates, and `this`, at its first use.
    pub uses: Vec<(Symbol, Loc)>,
    /// The plain names that the body assigns to.
    pub assigned: Vec<Symbol>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaptureMode {
    Value,
    Reference,
}

/// `this` is captured by reference and `*this` by value.
#[derive(Debug)]
pub struct Capture {
    pub name: Symbol,
    pub loc: Loc,
    pub mode: CaptureMode,
    pub value: Option<Expr>,
}

impl Decl {
    pub fn function(&self) -> Option<&Function> {
        if let DeclKind::Function(function) = &self.kind { Some(function) } else { None }
    }

    pub fn class(&self) -> Option<&Class> {
        if let DeclKind::Class(class) = &self.kind { Some(class) } else { None }
    }

    pub fn variable(&self) -> Option<&Variable> {
        if let DeclKind::Variable(variable) = &self.kind { Some(variable) } else { None }
    }

    pub fn is(&self, specifiers: Specifiers) -> bool {
        self.specifiers.intersects(specifiers)
    }

    pub fn template_parameters(&self) -> &[TemplateParameter] {
        self.templates.last().map_or(&[], Vec::as_slice)
    }

    /// What precedes the name of an out-of-line definition.
    pub fn qualifier(&self) -> &[Segment] {
        self.path.as_ref().map_or(&[], |path| &path.segments[..path.segments.len() - 1])
    }

    /// The arguments after the name of a specialisation.
    pub fn specialization(&self) -> Option<&[TemplateArgument]> {
        self.path.as_ref()?.last().arguments.as_deref()
    }
}
