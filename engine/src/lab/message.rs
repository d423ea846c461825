//! Reads a compiler's message: which line names the cause, and how much of the rest to keep.

use std::borrow::Cow;

use regex::regex;

const LOG_LIMIT_BYTES: usize = 8 << 10;
/// Stands where a part of a long message is left out.
const CUT: &str = "[cut]";

/// A driver outlives the stage that crashed, and reports it in words like these.
pub const CRASH_PHRASES: &[&str] = &[
    "internal compiler error",
    "Segmentation fault",
    "frontend command failed due to signal",
    "error in backend",
    "LLVM ERROR",
    "PLEASE submit a bug report",
    "ERROR: AddressSanitizer",
    "Internal error",
    "internal error",
    // pcc's word for an internal error.
    "compiler error:",
    // A failed `assert`, with glibc and with musl.
    "Assertion `",
    "Assertion failed: ",
    "An unhandled exception occurred",
    "Compilation raised exception internally",
    // How Rust, Python, Go, Java and OCaml end a compiler that is written in them.
    "panicked at",
    "Traceback (most recent call last)",
    "panic: runtime error",
    "Exception in thread",
    "Fatal error: exception",
];

pub(super) fn without_colours(text: &str) -> Cow<'_, str> {
    if text.contains('\x1b') {
        regex!(r"\x1b\[[0-9;?]*[A-Za-z]").replace_all(text, "")
    } else {
        text.into()
    }
}

/// A long message keeps its start, unless the cause comes later. Then it starts there.
pub fn excerpt(mut message: String) -> String {
    if message.len() <= LOG_LIMIT_BYTES {
        return message;
    }
    let cause =
        cause(&message).map(|line| (line.as_ptr().addr() - message.as_ptr().addr(), line.len()));
    if let Some((start, _)) = cause.filter(|(start, length)| start + length > LOG_LIMIT_BYTES) {
        message.replace_range(..start, &format!("{CUT}\n"));
    }
    if message.len() > LOG_LIMIT_BYTES {
        message.truncate(message.floor_char_boundary(LOG_LIMIT_BYTES));
        message.extend(["\n", CUT]);
    }
    message
}

/// The first line that reports an error, or else the last that says anything and is not indented
/// below another. A warning is no cause, and neither is the source that a message quotes. A driver
/// that reports a failed stage leaves it to that stage's first line.
fn cause(message: &str) -> Option<&str> {
    let cause = regex!(r"(?i-u)undefined reference|\berror\b|assert");
    let remark = regex!(
        r"(?i-u:(?:^|[:)] ?)(?:warning|note|hint)\b)|^[0-9]* *\||^[0-9]+ warnings? generated|^In file included|: [Ii]n function ['`]"
    );
    let failed_stage = regex!(
        r"terminated with status [0-9]|returned [0-9]+ exit status|failed with exit code [0-9]"
    );
    let lines = Vec::from_iter(message.lines());
    let is_marker = |line: &&str| line.trim_start_matches(['~', ' ', '\t']).starts_with('^');
    let says_something = |place: &usize| {
        let line = lines[*place].trim();
        let is_quoted = lines.get(place + 1).is_some_and(is_marker);
        line.contains("error: ")
            || (!is_quoted
                && line != CUT
                && line.contains(char::is_alphanumeric)
                && !remark.is_match(line))
    };
    let said = Vec::from_iter((0..lines.len()).filter(says_something).map(|place| lines[place]));
    let is_own = |line: &&&str| !line.starts_with([' ', '\t']) || is_marker(line);
    let last = said.iter().rfind(is_own).or(said.last());
    let reported = said.iter().find(|line| cause.is_match(line));
    let reported = reported.map(|line| if failed_stage.is_match(line) { &said[0] } else { line });
    reported.or(last).map(|line| line.trim())
}

/// The line of a compiler's message that names the cause, without what is particular to one program.
pub fn gist(log: &str) -> Option<String> {
    let place = regex!(
        r"^(?:[^ :]+(?::\([^)]*\)|:[0-9]+|\([0-9,]+\)|, line [0-9]+)*: *)*?(?i-u:(?:fatal )?error: *)|^(?:[^ :]+(?::\([^)]*\)|:[0-9]+|\([0-9,]+\)|, line [0-9]+)+: *)"
    );
    // A missing header is one cause, whichever folders the compiler says that it searched.
    let folder = regex!(r#"(^|[\s'"`(<:,=])(?:\.{1,2}|\{\w+\})?(?:/[^\s/'"`:,)>]+)*/([\w.])"#);
    let searched = regex!(r"(?i) *[(;,] *(?:searched|looked in|tried)\b.*");
    let log = without_colours(log);
    let line = cause(&log)?.trim_start_matches(['^', '~', ' ']);
    let message = place.replace(line, "");
    let message = searched.replace(&message, "");
    Some(without_numbers(&folder.replace_all(&message, "$1$2")).chars().take(120).collect())
}

/// The gist without the names, tokens and types that it quotes, which depend on the code around a fault.
pub fn unquoted_gist(log: &str) -> Option<String> {
    let quoted = regex!(r#"['`‘"][^'`’"]*['`’"]"#);
    gist(&without_name_numbers(log)).map(|gist| quoted.replace_all(&gist, "''").into())
}

/// Whether a message is no diagnostic: it is empty, or only a driver's word that a stage failed.
pub fn hides_a_crash(message: &str) -> bool {
    let own_lines = message.lines().filter(|line| !line.contains(" terminated with status "));
    let own_lines = Vec::from_iter(own_lines);
    let only_warnings =
        own_lines.len() < message.lines().count() && gist(&own_lines.join("\n")).is_none();
    own_lines.is_empty() || only_warnings
}

/// With `N` for each number, address and generated name's number.
pub fn without_numbers(text: &str) -> Cow<'_, str> {
    let number = regex!(r"(?-u)\b(?:0x[0-9a-fA-F]+|\$[0-9A-F]+|([glp]_|func_|[fSU])?[0-9]+)\b");
    number.replace_all(text, "${1}N")
}

/// With `N` for the number that ends a name, which each generated program counts anew.
pub fn without_name_numbers(text: &str) -> Cow<'_, str> {
    let name = regex!(r"(?-u)\b([A-Za-z]+)[0-9]+\b");
    name.replace_all(text, "${1}N")
}

#[cfg(test)]
mod tests {
    use super::gist;

    #[test]
    fn one_cause_has_one_gist_wherever_it_strikes() {
        for (log, expected) in [
            (
                "case.c: In function 'f':\ncase.c:9:3: error: bad g_12 in func_7\n 9 | x",
                "bad g_N in func_N",
            ),
            (
                "case.c, line 2: redeclaration of x\nerror: /usr/bin/ccom terminated with status 1",
                "redeclaration of x",
            ),
            (
                "ld: a.o: in function `f':\na.c:(.text+0x0): multiple definition of `f'\ncollect2: error: ld returned 1 exit status",
                "multiple definition of `f'",
            ),
            ("error: ccom terminated with status 1", "ccom terminated with status N"),
            ("tcc: error: undefined symbol 'log1p'", "undefined symbol 'log1p'"),
            (
                "ld: in function `main':\ncase.c:(.text+0x1f): undefined reference to `rint'\ncollect2: error: ld",
                "undefined reference to `rint'",
            ),
            (
                "x.c:2: error: not found: \"sys/wait.h\" (searched: ./a, /b)",
                "not found: \"sys/wait.h\"",
            ),
            ("x.c:2: error: cannot open '/opt/1.2/include/a.h'", "cannot open 'a.h'"),
            ("a.c(3): `;' expected\n  int error = 1\n     ^~~\n", "`;' expected"),
            ("a.c:3: assert(x);\n       ^ undefined variable", "undefined variable"),
            ("a.c:1: warning: unused 'error'\n\x1b[31merror:\x1b[0m no room\n[cut]", "no room"),
            ("No rule matched\n  0 add\n  1   r7:int", "No rule matched"),
            ("reading\ngave up at 0x7ffe12, line 40\n", "gave up at N, line N"),
        ] {
            assert_eq!(gist(log).unwrap(), expected);
        }
        assert_eq!(gist(""), None);
    }
}
