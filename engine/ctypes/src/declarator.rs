//! C's declarator syntax, for any model of types.

use std::fmt::{self, Display, Formatter};

/// A declarator, built one step at a time from the name outwards to the specifiers.
///
/// ```
/// use diffboard_ctypes::Declarator;
///
/// let rows = Declarator::new("rows").qualified("const").pointer().array("n + 1");
/// assert_eq!(rows.qualified("volatile").of("int"), "volatile int (*const rows)[n + 1]");
/// ```
#[derive(Clone, Debug)]
pub struct Declarator {
    text: String,
    /// They wait for the pointer or the specifiers that they qualify.
    qualifiers: Vec<String>,
    /// Whether the last step was a pointer, which binds less tightly than `[]` and `()`.
    is_pointer: bool,
}

impl Declarator {
    /// An empty name gives an abstract declarator, as in a cast.
    pub fn new(name: impl Into<String>) -> Self {
        Self { text: name.into(), qualifiers: Vec::new(), is_pointer: false }
    }

    /// Qualifies the next pointer, or else the specifiers.
    pub fn qualified(mut self, qualifier: impl Display) -> Self {
        self.qualifiers.push(qualifier.to_string());
        self
    }

    pub fn pointer(self) -> Self {
        let qualified = self.qualifiers.iter().fold(self.text, |text, word| join(word, &text));
        Self { is_pointer: true, ..Self::new(format!("*{qualified}")) }
    }

    /// `length` is any text, such as `3`, `static n` or none.
    pub fn array(self, length: impl Display) -> Self {
        self.followed_by(&format!("[{length}]"))
    }

    /// `parameters` is the text between the parentheses.
    pub fn function(self, parameters: impl Display) -> Self {
        self.followed_by(&format!("({parameters})"))
    }

    pub fn parenthesised(self) -> Self {
        Self { text: format!("({})", self.text), is_pointer: false, ..self }
    }

    /// After a word that derives no type, such as an attribute.
    pub fn preceded_by(self, word: impl Display) -> Self {
        Self { text: join(&word.to_string(), &self.text), ..self }
    }

    pub fn followed_by(self, suffix: &str) -> Self {
        let text = if self.is_pointer { format!("({})", self.text) } else { self.text };
        Self { text: text + suffix, is_pointer: false, ..self }
    }

    /// The whole declaration, without the `;`.
    pub fn of(self, specifiers: &str) -> String {
        let (specifiers, declarator) = self.split(specifiers);
        join(&specifiers, &declarator)
    }

    /// The two halves of the declaration: `("const int", "(*name)[3]")`.
    pub fn split(mut self, specifiers: &str) -> (String, String) {
        self.qualifiers.push(specifiers.into());
        (self.qualifiers.join(" "), self.text)
    }
}

/// The declarator alone, as it follows a comma.
impl Display for Declarator {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

pub(crate) fn join(first: &str, second: &str) -> String {
    if second.is_empty() { first.into() } else { format!("{first} {second}") }
}
