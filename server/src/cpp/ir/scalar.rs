use crate::cpp::token::{Kind, Token};

/// Arithmetic types as on a 64-bit Linux, ordered so that the wider operand is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scalar {
    Bool,
    Char,
    UnsignedChar,
    Short,
    UnsignedShort,
    Int,
    Unsigned,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
    Int128,
    Half,
    Float,
    Double,
    LongDouble,
}

use Scalar::*;

impl Scalar {
    /// The type that a standard or customary typedef names.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "int8_t" => Char,
            "uint8_t" | "uchar" | "char8_t" => UnsignedChar,
            "int16_t" => Short,
            "uint16_t" | "ushort" | "char16_t" => UnsignedShort,
            "int32_t" | "wchar_t" => Int,
            "uint32_t" | "uint" | "char32_t" => Unsigned,
            "int64_t" | "ptrdiff_t" | "ssize_t" | "intptr_t" => Long,
            "uint64_t" | "size_t" | "uintptr_t" | "ulong" => UnsignedLong,
            "__int128" | "__int128_t" | "__uint128_t" => Int128,
            "_Float16" => Half,
            _ => return None,
        })
    }

    /// The type that keywords such as `unsigned long int` spell.
    pub(in crate::cpp) fn spelt(words: &[Token]) -> Self {
        let count = |word: &str| words.iter().filter(|token| token.is(word)).count();
        let by_sign = |signed: Self, unsigned: Self| if count("unsigned") > 0 { unsigned } else { signed };
        match count("long") {
            _ if let Some(named) = words.iter().find_map(|word| Self::named(word.as_str())) => named,
            0 if count("double") > 0 => Double,
            0 if count("float") > 0 => Float,
            0 if count("bool") > 0 => Bool,
            0 if count("char") > 0 => by_sign(Char, UnsignedChar),
            0 if count("short") > 0 => by_sign(Short, UnsignedShort),
            0 => by_sign(Int, Unsigned),
            _ if count("double") > 0 => LongDouble,
            1 => by_sign(Long, UnsignedLong),
            _ => by_sign(LongLong, UnsignedLongLong),
        }
    }

    pub fn is_floating(self) -> bool {
        self >= Half
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Bool | UnsignedChar | UnsignedShort | Unsigned | UnsignedLong | UnsignedLongLong)
    }

    pub fn bytes(self) -> i64 {
        match self {
            Bool | Char | UnsignedChar => 1,
            Short | UnsignedShort | Half => 2,
            Int | Unsigned | Float => 4,
            Long | UnsignedLong | LongLong | UnsignedLongLong | Double => 8,
            Int128 | LongDouble => 16,
        }
    }

    pub fn name(self) -> &'static str {
        #[rustfmt::skip]
        const NAMES: [&str; 16] = [
            "bool", "char", "unsigned char", "short", "unsigned short", "int", "unsigned", "long", "size_t",
            "long long", "unsigned long long", "__int128", "half", "float", "double", "long double",
        ];
        NAMES[self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Literal {
    Integer(i64, Scalar),
    /// A floating literal, or one whose value does not fit.
    Opaque(Scalar),
    String,
    Null,
}

impl Literal {
    pub fn of(token: &Token) -> Option<Self> {
        let text = token.as_str();
        Some(match token.kind {
            Kind::Number => Self::number(text),
            Kind::String => Self::String,
            Kind::Char if let [b'\'', byte, b'\''] = text.as_bytes() => Self::Integer((*byte).into(), Char),
            Kind::Char => Self::Opaque(Char),
            Kind::Name if matches!(text, "true" | "false") => Self::Integer((text == "true").into(), Bool),
            Kind::Name if matches!(text, "nullptr" | "NULL") => Self::Null,
            _ => return None,
        })
    }

    fn number(text: &str) -> Self {
        if let Some(value) = text.parse::<i32>().ok().filter(|_| text.len() == 1 || !text.starts_with('0')) {
            return Self::Integer(value.into(), Int);
        }
        let text = text.replace('\'', "").to_ascii_lowercase();
        let (radix, digits) = match text.split_at_checked(2) {
            Some(("0x", digits)) => (16, digits),
            Some(("0b", digits)) => (2, digits),
            _ => (if text.starts_with('0') { 8 } else { 10 }, &*text),
        };
        if digits.contains(['.', if radix == 16 { 'p' } else { 'e' }]) {
            return Self::Opaque(match digits.bytes().last() {
                _ if digits.contains(['_', 'h']) || digits.ends_with("f16") => Half,
                Some(b'f') => Float,
                Some(b'l') => LongDouble,
                _ => Double,
            });
        }
        let bare = digits.trim_end_matches(['u', 'l', 'z']);
        let (suffix, value) = (&digits[bare.len()..], i64::from_str_radix(bare, radix));
        let is_long = suffix.contains(['l', 'z']) || value.as_ref().is_ok_and(|&value| value > u32::MAX.into());
        let ty = match (is_long, suffix.contains('u')) {
            (true, true) => UnsignedLong,
            (true, false) => Long,
            (false, true) => Unsigned,
            (false, false) => Int,
        };
        value.map_or(Self::Opaque(UnsignedLong), |value| Self::Integer(value, ty))
    }
}
