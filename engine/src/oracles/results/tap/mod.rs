//! The Test Anything Protocol, versions 12 to 14, and the kernel's KTAP.

mod point;

use std::collections::{HashSet, VecDeque};
use std::iter::Peekable;
use std::sync::LazyLock;

use regex::Regex;

use super::report::{Flaw, MOST_LOG_LINES, Report, Status, TestResult, are_too_many};
use crate::config::MAX_CASES;
use crate::pattern::pattern;
use point::Dialect;

const SUBTEST_INDENT: usize = 4;
/// KTAP allows this one too.
const SHORT_INDENT: usize = 2;
const MOST_LEVELS: usize = 32;
/// The keys of a YAML block that tell of the failure. Others tell of the machine and the moment.
const KEPT_KEYS: [&str; 10] =
    ["message", "error", "expected", "expect", "wanted", "actual", "found", "got", "diff", "data"];

static TEST_POINT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(not )?ok(?:[ \t]+([0-9]+))?(?:[ \t]+-)?(?:[ \t]+(.*))?$"));
static VERSION: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(K?)TAP version ([0-9]+)$"));
/// The kernel's log puts this before each line.
static UPTIME: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\[ *[0-9]+\.[0-9]{6}\] "));
static PLAN: LazyLock<Regex> = LazyLock::new(|| pattern(r"^1\.\.([0-9]+)[ \t]*(?:#[ \t]*(.*))?$"));
/// A comment that says what went wrong.
static REASON: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\berror: .*|^(?:got:|expected\b|assertion\b).*"));

/// The tests at one depth: the whole report, or the subtests of one test.
#[derive(Default)]
struct Level {
    /// From a `# Subtest:` comment, in case the test's own line never comes.
    name: String,
    /// Where its results start in the report.
    first: usize,
    /// There are several when the output of several programs is joined.
    plans: Vec<usize>,
    numbers: Vec<usize>,
}

#[derive(Default)]
struct Reader<'t> {
    report: Report,
    /// Never empty; the whole report comes first.
    levels: Vec<Level>,
    line: usize,
    /// The name in the last `# Subtest:` comment.
    announced: String,
    /// Whether comments still belong to the last result.
    is_after_failure: bool,
    /// For each depth, a test whose line ended with `{`, so that its subtests follow it.
    unclosed: Vec<(usize, TestResult)>,
    dialect: Dialect,
    /// How far each depth is indented.
    step: usize,
    /// In the kernel's reports, the comments of a test come before its line. These wait for it.
    leading_comments: Option<VecDeque<&'t str>>,
}

pub(super) fn read(text: &str) -> Report {
    // kselftest's runner and its C library each say "TAP version 13", and are known by these.
    let is_kselftest = text.contains("# Totals: pass:") || text.contains("\n# selftests: ");
    let mut reader = Reader {
        levels: vec![Level::default()],
        dialect: Dialect { name_follows_skip: is_kselftest, ..Dialect::default() },
        step: SUBTEST_INDENT,
        leading_comments: is_kselftest.then(VecDeque::new),
        ..Reader::default()
    };
    let lines = text.lines().map(|line| &line[UPTIME.find(line).map_or(0, |time| time.end())..]);
    let mut lines = lines.zip(1..).peekable();
    while let Some((line, number)) = lines.next() {
        reader.line = number;
        if let Some(reason) = bail_out(line.trim()) {
            let what = format!("ends with `Bail out!` ({})", reason.trim());
            reader.report.flaw = Some(Flaw::incomplete(Some(number), what.replace(" ()", "")));
            break;
        }
        if reader.read_line(line) {
            reader.read_yaml(&mut lines, indent_of(line));
        }
        if are_too_many(&reader.report.results) || reader.unclosed.len() > MAX_CASES {
            break;
        }
    }
    reader.finish()
}

impl<'t> Reader<'t> {
    /// Returns whether the line was a test's. Lines that are not TAP are ignored, as TAP asks.
    fn read_line(&mut self, line: &'t str) -> bool {
        let (indent, line) = (indent_of(line), line.trim());
        let version = VERSION.captures(line);
        if indent == SHORT_INDENT && version.is_some() {
            self.step = SHORT_INDENT;
        }
        let depth = indent / self.step;
        if let Some(comment) = line.strip_prefix('#') {
            self.read_comment(comment);
        } else if indent % self.step != 0 || depth >= MOST_LEVELS {
            return false;
        } else if let Some(version) = version {
            let is_ktap = !version[1].is_empty();
            self.dialect.skip_excuses_failure =
                is_ktap || version[2].parse().is_ok_and(|number: u32| number >= 14);
            if is_ktap {
                self.leading_comments.get_or_insert_default();
            }
        } else if let Some(plan) = PLAN.captures(line) {
            let reason = plan.get(2).map_or("", |reason| reason.as_str());
            self.read_plan(depth, plan[1].parse().unwrap_or(usize::MAX), reason);
        } else if let Some(point) = TEST_POINT.captures(line) {
            let number = point.get(2).and_then(|number| number.as_str().parse().ok());
            let rest = point.get(3).map_or("", |rest| rest.as_str());
            self.read_test(depth, point.get(1).is_none(), number, rest);
            return true;
        } else if let Some((_, test)) = self.unclosed.pop_if(|it| line == "}" && it.0 == depth) {
            self.push(depth, test);
        }
        false
    }

    fn read_comment(&mut self, comment: &'t str) {
        if let Some(name) = comment.trim().strip_prefix("Subtest:") {
            self.announced = name.trim().into();
            self.is_after_failure = false;
        } else if let Some(comments) = &mut self.leading_comments {
            if comments.len() == MOST_LOG_LINES {
                comments.pop_front();
            }
            comments.push_back(comment);
        } else if let Some(last) = self.report.results.last_mut().filter(|_| self.is_after_failure)
        {
            add_comment(last, comment);
        }
    }

    fn read_plan(&mut self, depth: usize, count: usize, reason: &str) {
        self.is_after_failure = false;
        self.open_levels(depth);
        self.close_levels(depth, None);
        self.levels[depth].plans.push(count);
        if count == 0 && depth == 0 {
            let mut skipped = TestResult::new("all tests", Status::Skip, "");
            skipped.explain(reason);
            self.report.results.push(skipped);
        }
    }

    fn read_test(&mut self, depth: usize, is_ok: bool, number: Option<usize>, rest: &str) {
        self.open_levels(depth);
        let numbers = &mut self.levels[depth].numbers;
        let number = number.unwrap_or(numbers.len() + 1);
        numbers.push(number);
        let mut test =
            point::read(self.dialect, is_ok, number, rest.strip_suffix(" {").unwrap_or(rest));
        for comment in self.leading_comments.iter_mut().flat_map(|comments| comments.drain(..)) {
            if test.status.is_failure() {
                add_comment(&mut test, comment);
            }
        }
        if rest.ends_with(" {") {
            self.unclosed.push((depth, test));
            self.is_after_failure = false;
        } else {
            self.push(depth, test);
        }
    }

    /// Adds a test after its subtests, which take its name and give it their cause.
    fn push(&mut self, depth: usize, mut test: TestResult) {
        if let Some(level) = self.levels.get(depth + 1) {
            for subtest in &mut self.report.results[level.first..] {
                if subtest.status == Status::Fail {
                    test.explain(subtest.message());
                    if matches!(test.status, Status::ExpectedFailure | Status::UnexpectedPass) {
                        subtest.status = Status::ExpectedFailure;
                    }
                }
            }
        }
        self.close_levels(depth, Some(&test.name));
        self.is_after_failure = matches!(test.status, Status::Fail | Status::ExpectedFailure);
        self.announced.clear();
        self.report.results.push(test);
    }

    /// Reads the YAML block of the test on the last line, if it has one.
    fn read_yaml(
        &mut self,
        lines: &mut Peekable<impl Iterator<Item = (&'t str, usize)>>,
        test_indent: usize,
    ) {
        let is_inside = |line: &str| indent_of(line) > test_indent || line.trim().is_empty();
        let Some((start, _)) = lines.next_if(|(line, _)| is_inside(line) && line.trim() == "---")
        else {
            return;
        };
        let indent = indent_of(start);
        let mut test = self.report.results.last_mut().filter(|_| self.is_after_failure);
        let mut key = "";
        while let Some((line, _)) = lines.next_if(|(line, _)| is_inside(line)) {
            let line = line.get(indent..).unwrap_or_default();
            let mut value = line;
            if line.trim_end() == "..." {
                break;
            } else if !line.starts_with(' ') && !line.is_empty() {
                (key, value) = line.split_once(':').unwrap_or_default();
            }
            if let Some(test) = test.as_mut().filter(|_| KEPT_KEYS.contains(&key)) {
                test.log(line);
                if matches!(key, "message" | "error") && !value.trim().starts_with(['|', '>']) {
                    test.explain(value.trim().trim_matches(['\'', '"']));
                }
            }
        }
    }

    fn open_levels(&mut self, depth: usize) {
        while self.levels.len() <= depth {
            let name = std::mem::take(&mut self.announced);
            self.levels.push(Level { name, first: self.report.results.len(), ..Level::default() });
        }
    }

    /// Ends the subtests below `depth`. Those that no test's line ends were cut short.
    fn close_levels(&mut self, depth: usize, test: Option<&str>) {
        while self.levels.len() > depth + 1 {
            let level = self.levels.pop().unwrap_or_default();
            let test = test.filter(|_| self.levels.len() == depth + 1);
            let name = test.unwrap_or(&level.name);
            if !name.is_empty() {
                self.report.results[level.first..].iter_mut().for_each(|it| it.prefix(name));
            }
            match test {
                Some(_) if level.plans.is_empty() => {}
                Some(_) => self.complain(level.unmet_plan()),
                None => self.complain(Some("a subtest has no end".into())),
            }
        }
    }

    fn complain(&mut self, why: Option<String>) {
        let flaw = why.map(|why| Flaw::incomplete(Some(self.line), format!("is cut short: {why}")));
        self.report.flaw = self.report.flaw.take().or(flaw);
    }

    fn finish(mut self) -> Report {
        // A name may just as well end with a brace.
        while let Some((depth, test)) = self.unclosed.pop() {
            self.push(depth, test);
        }
        self.close_levels(0, None);
        if self.report.results.is_empty() && self.levels[0].plans.is_empty() {
            let message = "has no plan, and no line that starts with `ok`; check `format`";
            self.report.flaw.get_or_insert(Flaw::malformed(1, message));
        }
        self.complain(self.levels[0].unmet_plan());
        self.report
    }
}

impl Level {
    fn unmet_plan(&self) -> Option<String> {
        let planned = self.plans.iter().fold(0, |sum: usize, plan| sum.saturating_add(*plan));
        let seen = self.numbers.len();
        if self.plans.is_empty() {
            return Some(format!("it has no plan, such as `1..{seen}`"));
        } else if planned != seen {
            return Some(format!("the plan is for {planned} tests, and there are {seen}"));
        }
        let numbers: HashSet<&usize> = self.numbers.iter().collect();
        let longest = self.plans.iter().copied().max().unwrap_or(0);
        let missing = (1..=longest).find(|number| !numbers.contains(number))?;
        Some(format!("test {missing} of the plan is missing"))
    }
}

fn add_comment(test: &mut TestResult, comment: &str) {
    test.log(comment.strip_prefix(' ').unwrap_or(comment));
    test.explain(REASON.find(comment.trim()).map_or("", |reason| reason.as_str()));
}

fn bail_out(line: &str) -> Option<&str> {
    let (start, reason) = line.split_at_checked("Bail out!".len())?;
    start.eq_ignore_ascii_case("Bail out!").then_some(reason)
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}
