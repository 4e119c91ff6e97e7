use std::fmt;

/// A release of Intel's oneAPI compiler, such as 2025.3.2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Release {
    pub year: u16,
    pub update: u16,
    /// Directories such as `compiler/2025.3` do not give it.
    pub patch: Option<u16>,
}

impl Release {
    /// Reads `YEAR.UPDATE` or `YEAR.UPDATE.PATCH` at the start of the text.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.split(|character: char| !character.is_ascii_digit() && character != '.').next()?;
        let mut numbers = digits.split('.').map_while(|number| number.parse().ok());
        let year = numbers.next().filter(|year| (2020..2100).contains(year))?;
        Some(Self { year, update: numbers.next()?, patch: numbers.next() })
    }

    /// Reads `Intel(R) oneAPI DPC++/C++ Compiler 2025.3.2 (2025.3.2.20260112)`.
    pub fn in_comment(comment: &str) -> Option<Self> {
        let (_, rest) = comment.split_once("Intel(R) oneAPI DPC++")?;
        Self::parse(rest.split_once("Compiler ")?.1)
    }

    /// The release without its patch number. Patches of one series can stand in for each other.
    pub fn series(self) -> (u16, u16) {
        (self.year, self.update)
    }
}

impl fmt::Display for Release {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}", self.year, self.update)?;
        self.patch.map_or(Ok(()), |patch| write!(formatter, ".{patch}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_comments_and_directory_names() {
        let comment = "Intel(R) oneAPI DPC++/C++ Compiler 2025.3.2 (2025.3.2.20260112)";
        assert_eq!(Release::in_comment(comment).unwrap().to_string(), "2025.3.2");
        assert_eq!(Release::in_comment("GCC: (Debian 12.2.0-14) 12.2.0"), None);
        assert_eq!(Release::parse("2025.3.dist-info").unwrap().to_string(), "2025.3");
        assert_eq!(Release::parse("1.4"), None);
    }
}
