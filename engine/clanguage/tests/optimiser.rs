//! What can be checked of the large programs without a compiler.

use diffboard_clanguage::optimiser::Program;
use diffboard_clanguage::{Constructs, Replay, shrink, shrink_in_batches};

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
    let small = shrink(&large, |it| Ok::<_, ()>(fails(it))).unwrap();
    let batched = shrink_in_batches(&large, 4000, |all| Ok::<_, ()>(all.iter().position(fails)));
    assert!(small.text().lines().count() <= 12, "{}", small.text());
    assert_eq!(small.cause(), ["`switch`"]);
    assert_eq!(batched.unwrap().text(), small.text());
}

/// A young compiler with a few bugs passes hardly any long program, nor one with all of C99.
#[test]
fn many_programs_are_short_and_plain_and_most_are_long() {
    let programs = Vec::from_iter((0..100).map(program));
    let lines = |program: &Program| program.text().lines().count();
    let is_plain = |program: &Program| {
        ["_Bool", "inline", "{.", "({", "&&skip"].iter().all(|it| !program.text().contains(it))
    };
    assert!(programs.iter().filter(|it| lines(it) > 100).count() > 50);
    assert!(programs.iter().filter(|it| lines(it) < 100 && is_plain(it)).count() > 20);
}

/// Stored cases are identified by their text, so a change here needs a new `REVISION`.
#[test]
fn a_seed_gives_the_same_programs_everywhere() {
    let text: String = (0..5).map(|index| program(index).text()).collect();
    let checksum =
        text.bytes().fold(0u32, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
    assert_eq!((text.len(), checksum), (76366, 3501835158));
}
