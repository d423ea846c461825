//! What the driver prints about each call.

use diffboard_manifest::Bucket;

use super::source::Mode;
use crate::differential::Run;
use crate::lab::{End, Failure};

const CONTROL: &str = "the reference calls itself";
pub const TO_REFERENCE: &str = "the subject calls the reference";
pub const TO_SUBJECT: &str = "the reference calls the subject";
pub const ITSELF: &str = "the subject calls itself";
/// The first line of a driver that the subject built.
const DRIVER_WORKS: &str = "the driver works";
const CRASHED: &str = "the call crashed";

/// What went wrong with one call.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// Present if the reference gets it wrong all by itself.
    pub control: Option<Wrong>,
    pub wrong: Vec<Wrong>,
}

/// A direction in which a call went wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wrong {
    pub direction: &'static str,
    /// Such as `a3.b: sent 0x01, received 0x??`, or `register rbx was not preserved`.
    pub lines: Vec<String>,
}

impl Report {
    pub fn is_right(&self) -> bool {
        *self == Self::default()
    }

    /// The first direction in which the subject is at fault.
    pub fn fault(&self) -> Option<&Wrong> {
        self.wrong.first().filter(|_| self.control.is_none())
    }

    /// The reports of a program's calls. Each direction of each must be there, in order.
    pub fn read_all(run: &Run, count: usize, mode: Mode) -> Result<Vec<Self>, Failure> {
        let parsed = parse(&String::from_utf8_lossy(&run.output), count, mode);
        let has_started = run.output.starts_with(DRIVER_WORKS.as_bytes());
        match (parsed, &run.end) {
            (Some(reports), _) => Ok(reports),
            (None, End::Signalled(_)) if has_started && count == 1 => {
                let crash = Wrong { direction: ITSELF, lines: vec![CRASHED.into()] };
                Ok(vec![Self { control: None, wrong: vec![crash] }])
            }
            (None, End::Signalled(_)) => Err(run.failure(Bucket::RunCrash, &run.end)),
            (None, end) => {
                Err(run.failure(Bucket::BadOutput, format!("{end} without a whole report")))
            }
        }
    }
}

fn parse(output: &str, count: usize, mode: Mode) -> Option<Vec<Report>> {
    let directions = match mode {
        Mode::Alone => vec![ITSELF],
        Mode::Mixed(_) => vec![CONTROL, TO_REFERENCE, TO_SUBJECT, ITSELF],
    };
    let mut lines = output.lines().peekable();
    if mode == Mode::Alone && lines.next()? != DRIVER_WORKS {
        return None;
    }
    let mut reports = vec![Report::default(); count];
    for (number, report) in reports.iter_mut().enumerate() {
        for direction in &directions {
            match lines.next()?.strip_prefix(&format!("call {number}: {direction}: "))? {
                "ok" => continue,
                "wrong" => {}
                _ => return None,
            }
            let details = std::iter::from_fn(|| lines.next_if(|line| line.starts_with("  ")));
            let wrong =
                Wrong { direction, lines: details.map(|line| line.trim().into()).collect() };
            match *direction {
                CONTROL => report.control = Some(wrong),
                _ => report.wrong.push(wrong),
            }
        }
    }
    (lines.next()? == "end").then_some(reports)
}

impl Wrong {
    /// Two texts to lay side by side: what was sent, and what was received.
    pub fn sent_and_received(&self) -> (String, String) {
        let (mut sent, mut received) = (String::new(), String::new());
        for line in &self.lines {
            let field = line.split_once(": sent ");
            match field.and_then(|(name, rest)| Some((name, rest.split_once(", received ")?))) {
                Some((name, (before, after))) => {
                    sent += &format!("{name} = {before}\n");
                    received += &format!("{name} = {after}\n");
                }
                None => received += &format!("{line}\n"),
            }
        }
        (sent, received)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_report_is_read() {
        let whole = "the driver works\n\
                     call 0: the subject calls itself: wrong\n  a1: sent 0x1, received 0x?\n\
                     call 1: the subject calls itself: ok\nend\n";
        let reports = parse(whole, 2, Mode::Alone).unwrap();
        let texts = reports[0].fault().unwrap().sent_and_received();
        assert_eq!(texts, ("a1 = 0x1\n".into(), "a1 = 0x?\n".into()));
        assert!(reports[1].is_right());
        for length in 0..whole.len() - 1 {
            assert_eq!(parse(&whole[..length], 2, Mode::Alone), None);
        }
        assert_eq!(parse(whole, 2, Mode::Mixed(None)), None);
    }
}
