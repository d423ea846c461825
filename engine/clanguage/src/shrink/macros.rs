//! Takes out the macros that a reduced program no longer uses.

/// `text` without the one-line `#define` and the `#undef` of each macro that nothing else names.
pub(crate) fn without_unused_macros(text: &str) -> String {
    let mut lines = Vec::from_iter(text.split_inclusive('\n'));
    // The last comes first, since it may be all that names an earlier one.
    for name in text.lines().rev().filter_map(macro_of) {
        let is_use = |line: &&str| macro_of(line) != Some(name) && words(line).any(|it| it == name);
        if !lines.iter().any(is_use) {
            lines.retain(|line| macro_of(line) != Some(name));
        }
    }
    lines.concat()
}

fn macro_of(line: &str) -> Option<&str> {
    let rest = line.strip_prefix("#define ").or(line.strip_prefix("#undef "))?;
    words(rest).next().filter(|_| !line.trim_end().ends_with('\\'))
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
}
