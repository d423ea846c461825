//! What a command costs, and the table of figures.
#![allow(dead_code)]

use std::process::{Command, ExitCode};
use std::time::Instant;

use crate::support::{Ran, Sandbox};

/// Of a command and all of its children.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub wall_seconds: f64,
    pub cpu_seconds: f64,
    /// Of the largest process.
    pub peak_mib: f64,
}

/// Runs a command once, under GNU time for its memory and under bash for CPU time in milliseconds.
pub fn once(command: &Command) -> (Cost, Ran) {
    const SCRIPT: &str =
        r#"command time -q -f %M -o "$0" "$@"; status=$?; times >> "$0"; exit $status"#;
    let record = tempfile::NamedTempFile::new().unwrap();
    let mut timed = Command::new("bash");
    timed
        .args(["-c", SCRIPT])
        .arg(record.path())
        .arg(command.get_program())
        .args(command.get_args());
    timed
        .envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))))
        .env("LC_NUMERIC", "C");
    command.get_current_dir().map(|folder| timed.current_dir(folder));
    let started = Instant::now();
    let ran = Ran::of(&mut timed);
    let wall_seconds = started.elapsed().as_secs_f64();
    let record = std::fs::read_to_string(record.path()).unwrap();
    let lines: Vec<&str> = record.lines().collect();
    let [peak_kib, _shell, children] = lines[..] else {
        panic!("GNU time and bash are needed: {record} {}", ran.stderr)
    };
    let seconds = |time: &str| {
        let (minutes, seconds) = time.trim_end_matches('s').split_once('m').unwrap();
        minutes.parse::<f64>().unwrap() * 60.0 + seconds.parse::<f64>().unwrap()
    };
    let cpu_seconds = children.split(' ').map(seconds).sum();
    (Cost { wall_seconds, cpu_seconds, peak_mib: peak_kib.parse::<f64>().unwrap() / 1024.0 }, ran)
}

/// The median wall time, without the shell of [`once`], which would be a fifth of a very short command's.
pub fn wall_seconds(runs: usize, command: &mut Command, check: impl Fn(Ran)) -> f64 {
    let timed = |_| {
        let started = Instant::now();
        let ran = Ran::of(command);
        let seconds = started.elapsed().as_secs_f64();
        check(ran);
        seconds
    };
    let mut seconds: Vec<f64> = (0..runs).map(timed).collect();
    seconds.sort_by(f64::total_cmp);
    seconds[runs / 2]
}

/// The run with the median CPU time. `measure` prepares, runs, and checks that the work was done.
pub fn median(runs: usize, mut measure: impl FnMut() -> Cost) -> Cost {
    let mut costs: Vec<Cost> = (0..runs).map(|_| measure()).collect();
    costs.sort_by(|a, b| a.cpu_seconds.total_cmp(&b.cpu_seconds));
    costs[runs / 2]
}

/// The median cost of filling an empty folder `out`.
pub fn afresh(sandbox: &Sandbox, runs: usize, command: &Command) -> Cost {
    median(runs, || {
        let _ = std::fs::remove_dir_all(sandbox.path("out"));
        let (cost, ran) = once(command);
        ran.exits(0);
        cost
    })
}

#[derive(Clone, Copy, Debug)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
    /// The figure is only reported.
    None,
}

/// Prints a Markdown table as it goes.
pub struct Figures {
    missed: usize,
}

impl Figures {
    pub fn start() -> Self {
        println!("| what | figure | target | from |\n|---|---|---|---|");
        Self { missed: 0 }
    }

    /// `from` gives the raw measurements behind the figure.
    pub fn add(&mut self, what: &str, figure: f64, unit: &str, target: Target, from: &str) {
        let (is_met, target) = match target {
            Target::AtLeast(least) => (figure >= least, format!("at least {least}")),
            Target::AtMost(most) => (figure <= most, format!("at most {most}")),
            Target::None => (true, String::new()),
        };
        self.missed += usize::from(!is_met);
        let decimals = if figure >= 100.0 {
            0
        } else if figure >= 10.0 {
            1
        } else {
            2
        };
        println!(
            "| {what} | {figure:.decimals$} {unit} | {target}{} | {from} |",
            if is_met { "" } else { ", MISSED" }
        );
    }

    /// A figure that could not be taken is not a figure that was met.
    pub fn not_measured(&mut self, what: &str, lacking: &str) {
        self.missed += 1;
        println!("| {what} | NOT MEASURED | | needs {lacking} |");
    }

    pub fn finish(self) -> ExitCode {
        if self.missed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}
