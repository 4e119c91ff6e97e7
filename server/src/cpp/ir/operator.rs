#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Plus,
    Minus,
    Not,
    Complement,
    Dereference,
    AddressOf,
    /// `++` and `--`.
    Step {
        by: i8,
        is_postfix: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
    Comma,
}

use BinaryOp::*;

/// Each operator with its spelling and its precedence.
const BINARY: [(BinaryOp, &str, u8); 19] = [
    (Multiply, "*", 10),
    (Divide, "/", 10),
    (Remainder, "%", 10),
    (Add, "+", 9),
    (Subtract, "-", 9),
    (ShiftLeft, "<<", 8),
    (ShiftRight, ">>", 8),
    (Less, "<", 7),
    (LessEqual, "<=", 7),
    (Greater, ">", 7),
    (GreaterEqual, ">=", 7),
    (Equal, "==", 6),
    (NotEqual, "!=", 6),
    (BitAnd, "&", 5),
    (BitXor, "^", 4),
    (BitOr, "|", 3),
    (And, "&&", 2),
    (Or, "||", 1),
    (Comma, ",", 0),
];

impl BinaryOp {
    pub fn parse(text: &str) -> Option<Self> {
        match text {
            "and" => Some(And),
            "or" => Some(Or),
            "xor" => Some(BitXor),
            _ => BINARY.iter().find(|(_, spelling, _)| *spelling == text).map(|(op, ..)| *op),
        }
    }

    pub fn spelling(self) -> &'static str {
        BINARY[self as usize].1
    }

    pub fn precedence(self) -> u8 {
        BINARY[self as usize].2
    }

    pub fn compares(self) -> bool {
        matches!(self.precedence(), 6 | 7)
    }

    /// `None` on overflow and on division by zero.
    pub fn apply(self, left: i64, right: i64) -> Option<i64> {
        Some(match self {
            Multiply => left.checked_mul(right)?,
            Divide => left.checked_div(right)?,
            Remainder => left.checked_rem(right)?,
            Add => left.checked_add(right)?,
            Subtract => left.checked_sub(right)?,
            ShiftLeft => left.checked_mul(2i64.checked_pow(right.try_into().ok()?)?)?,
            ShiftRight => left.checked_shr(right.try_into().ok()?)?,
            Less => (left < right).into(),
            LessEqual => (left <= right).into(),
            Greater => (left > right).into(),
            GreaterEqual => (left >= right).into(),
            Equal => (left == right).into(),
            NotEqual => (left != right).into(),
            BitAnd => left & right,
            BitXor => left ^ right,
            BitOr => left | right,
            And => (left != 0 && right != 0).into(),
            Or => (left != 0 || right != 0).into(),
            Comma => right,
        })
    }
}

impl UnaryOp {
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Plus => "+",
            Self::Minus => "-",
            Self::Not => "!",
            Self::Complement => "~",
            Self::Dereference => "*",
            Self::AddressOf => "&",
            Self::Step { by: 1, .. } => "++",
            Self::Step { .. } => "--",
        }
    }
}
