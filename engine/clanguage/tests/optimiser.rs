//! What can be checked of the large programs without a compiler.

use std::cell::Cell;

use diffboard_clanguage::optimiser::Program;
use diffboard_clanguage::{Construct, Constructs, Limit, Replay, shrink, shrink_in_batches};

fn program(index: usize) -> Program {
    Program::generate(7, index, &Constructs::new())
}

#[test]
fn a_replay_gives_the_same_program() {
    for program in (0..10).map(program) {
        assert_eq!(program.replay(program.tree().to_vec()).text(), program.text());
    }
}

#[test]
fn reducing_keeps_what_fails_and_is_the_same_in_batches() {
    let fails = |program: &Program| program.text().contains("switch");
    let is_large = |program: &Program| program.text().lines().count() > 150;
    let large = (0..).map(program).filter(is_large).find(fails).unwrap();
    let small = shrink(&large, Limit::None, |it| Ok::<_, ()>(fails(it))).unwrap();
    let batched =
        shrink_in_batches(&large, Limit::None, 4000, |all| Ok::<_, ()>(all.iter().position(fails)));
    assert!(small.text().lines().count() <= 12, "{}", small.text());
    assert_eq!(small.cause(), ["`switch`"]);
    assert_eq!(batched.unwrap().text(), small.text());
}

#[test]
fn a_limit_on_candidates_ends_a_reduction_at_one_program_in_any_batches() {
    let fails = |program: &Program| program.text().contains("switch");
    let is_large = |program: &Program| program.text().lines().count() > 150;
    let large = (0..).map(program).filter(is_large).find(fails).unwrap();
    let [alone, batched] = [0, 20_000].map(|bytes| {
        let mut tried = 0;
        let first_failing =
            |all: &[Program]| Ok::<_, ()>(all.iter().inspect(|_| tried += 1).position(fails));
        let reduced =
            shrink_in_batches(&large, Limit::Candidates(12), bytes, first_failing).unwrap();
        assert_eq!(tried, 12);
        reduced.text()
    });
    assert_eq!(alone, batched);
    assert!(alone.lines().count() > 12 && alone.len() < large.text().len(), "{alone}");
}

#[test]
fn a_reduction_whose_time_is_up_shows_no_more_candidates() {
    let (whole, shown) = (program(0), Cell::new(0));
    let small = shrink(&whole, Limit::Until(&|| shown.get() >= 3), |_| {
        shown.set(shown.get() + 1);
        Ok::<_, ()>(false)
    });
    assert_eq!((shown.get(), small.unwrap().text()), (3, whole.text()));
}

#[test]
fn a_function_stops_being_recursive_if_only_its_parameters_matter() {
    // Only a recursive function, with its count of calls, then has a fifth parameter.
    let banned = [Construct::ManyArguments, Construct::Variadic, Construct::FunctionPointer].into();
    let has_five = |line: &str| line.contains(") {") && line.matches(" p").count() == 5;
    let fails = |it: &Program| it.text().lines().any(|it| !it.starts_with(' ') && has_five(it));
    let programs = (0..).map(|index| Program::generate(7, index, &banned));
    let whole = programs.filter(|it| it.text().len() < 6000).find(fails).unwrap();
    let small = shrink(&whole, Limit::None, |it| Ok::<_, ()>(fails(it))).unwrap();
    assert!(whole.constructs().contains(&Construct::Recursion));
    assert!(!small.cause().contains(&"recursion"), "{}", small.text());
}

#[test]
fn programs_follow_links_step_pointers_and_compute_what_they_call() {
    let text: String = (0..100).map(|index| program(index).text()).collect();
    for shape in ["->next;", "++ = *i", "= *--i", "()(", "_Thread_local "] {
        assert!(text.contains(shape), "{shape}");
    }
}

/// gcc allows that only in an access that names the union.
#[test]
fn no_pointer_reads_the_bytes_of_another_member() {
    let text: String = (0..200).map(|index| program(index).text()).collect();
    assert!(text.contains("parts0[") && !text.contains("parts0 + "));
}

#[test]
fn no_program_has_a_kind_of_type_that_is_left_out() {
    for (construct, mark) in
        [(Construct::Struct, "struct "), (Construct::LongDouble, "long double")]
    {
        for index in 0..60 {
            let text = Program::generate(7, index, &[construct].into()).text();
            assert!(!text.contains(mark), "{text}");
        }
    }
}

/// A young compiler with a few bugs passes hardly any long program, nor one with all of C99.
#[test]
fn many_programs_are_short_and_plain_and_most_are_long() {
    let programs = Vec::from_iter((0..300).map(program));
    let lines = |program: &Program| program.text().lines().count();
    let is_plain = |program: &Program| {
        ["_Bool", "inline", "{.", "({", "&&skip"].iter().all(|it| !program.text().contains(it))
    };
    assert!(programs.iter().filter(|it| lines(it) > 100).count() > 150);
    assert!(programs.iter().filter(|it| lines(it) < 100 && is_plain(it)).count() > 60);
}

/// Stored cases are identified by their text, so a change here needs a new `REVISION`.
#[test]
fn a_seed_gives_the_same_programs_everywhere() {
    let text: String = (0..5).map(|index| program(index).text()).collect();
    let checksum =
        text.bytes().fold(0u32, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
    assert_eq!((text.len(), checksum), (22259, 3158776621));
}
