//! The text under construction.

use std::collections::HashSet;

use crate::tree::Name;

pub struct Writer {
    out: String,
    pub depth: usize,
    /// The prefix of the global names of the part being written.
    pub tag: &'static str,
    pub folded_text: bool,
    checked: bool,
    names: Option<Names>,
}

#[derive(Default)]
struct Names {
    declared: HashSet<Name>,
    used: HashSet<Name>,
}

impl Writer {
    pub fn new(checked: bool) -> Self {
        Self { out: String::new(), depth: 0, tag: "", folded_text: false, checked, names: None }
    }

    pub fn tracking_names(self) -> Self {
        Self { names: Some(Names::default()), ..self }
    }

    pub fn declared_all_it_used(&self) -> bool {
        self.names.as_ref().is_some_and(|names| names.used.is_subset(&names.declared))
    }

    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.out)
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    /// Starts a line at the current depth.
    pub fn line(&mut self, start: &str) -> &mut Self {
        for _ in 0..self.depth {
            self.out.push_str("  ");
        }
        self.text(start)
    }

    pub fn number(&mut self, value: i64) -> &mut Self {
        if value < 0 {
            self.out.push('-');
        }
        self.digits(value.unsigned_abs());
        self
    }

    /// Numbers are most of the text, and `write!` would take as long as everything else.
    fn digits(&mut self, value: u64) {
        if value >= 10 {
            self.digits(value / 10);
        }
        self.out.push(char::from(b'0' + (value % 10) as u8));
    }

    pub fn name(&mut self, name: Name) -> &mut Self {
        if name.global {
            self.out.push_str(self.tag);
            self.out.push('_');
        }
        self.out.push_str(name.stem);
        if name.number > 0 {
            self.digits(name.number.into());
            if let Some(names) = &mut self.names {
                names.used.insert(name);
            }
        }
        self
    }

    pub fn declare(&mut self, name: Name) -> &mut Self {
        if let Some(names) = &mut self.names {
            names.declared.insert(name);
        }
        self.name(name)
    }

    pub fn separated<T>(
        &mut self,
        separator: &str,
        items: &[T],
        write: impl for<'a> Fn(&'a mut Self, &T) -> &'a mut Self,
    ) -> &mut Self {
        for (index, item) in items.iter().enumerate() {
            write(if index > 0 { self.text(separator) } else { self }, item);
        }
        self
    }

    pub fn checks(&mut self, on: bool) -> &mut Self {
        self.text(if on { "{$Q+}{$R+}\n" } else { "{$Q-}{$R-}\n" })
    }

    pub fn usual_checks(&mut self) -> &mut Self {
        self.checks(self.checked)
    }
}
