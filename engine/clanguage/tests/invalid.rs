//! The rules of `invalid`, held against the table of C11's constraints.

use std::collections::{BTreeMap, BTreeSet};

use diffboard_clanguage::invalid::{Plan, Twin, rules};
use diffboard_clanguage::{Construct, Constructs, Dialect, Limit, shrink};

const TABLE: &str = include_str!("../../../data/c-diagnostics/constraints.md");

#[test]
fn the_table_of_constraints_lists_the_rules_that_are_generated() {
    let (plan, none) = (Plan::default(), Constructs::new());
    let pairs = (0..plan.round()).map(|index| plan.pair(1, index, &none));
    let generated = BTreeSet::from_iter(pairs.map(|pair| pair.rule.name));
    assert_eq!(generated.len(), rules().len(), "each rule has its own name, and a form");

    let mut covered = BTreeMap::<&str, Vec<&str>>::new();
    for rule in rules() {
        for paragraph in rule.paragraphs.iter().filter(|it| it.contains('p')) {
            covered.entry(paragraph).or_default().push(rule.name);
        }
    }
    let rows = TABLE.lines().filter_map(|line| line.strip_prefix("| ")?.strip_suffix(" |"));
    let rows = Vec::from_iter(rows.skip(1).map(|row| Vec::from_iter(row.split(" | "))));
    let listed = rows.iter().filter(|row| !row[2].starts_with("not covered: "));
    let listed = BTreeMap::from_iter(listed.map(|row| (row[0], row[2].split(", ").collect())));
    assert_eq!(covered, listed);
    assert_eq!((listed.len(), rows.len()), (111, 113), "the manual gives these figures");
}

#[test]
fn what_is_left_out_is_not_used() {
    let (plan, none) = (Plan::default(), Constructs::new());
    let banned = Constructs::from_iter(Construct::all().filter(|it| it.dialect() == Dialect::C11));
    let uses_c11 = |index, banned| {
        let text = plan.pair(2, index, banned).twin(Twin::Faulty);
        ["_Generic", "_Static_assert", "_Align", "_Atomic", "_Thread", "_Noreturn", "u8\""]
            .iter()
            .any(|keyword| text.contains(keyword))
    };
    assert!((0..plan.round()).any(|index| uses_c11(index, &none)));
    for index in (0..plan.round()).filter(|index| plan.rule(*index, &banned).is_some()) {
        assert!(!uses_c11(index, &banned), "{}", plan.pair(2, index, &banned).twin(Twin::Faulty));
    }
}

#[test]
fn any_pair_shrinks_to_its_fault() {
    let plan = Plan::default();
    for index in 0..60 {
        let pair = plan.pair(3, index, &Constructs::new());
        let text = shrink(&pair, Limit::None, |_| Ok::<_, ()>(true)).unwrap().twin(Twin::Faulty);
        assert!(text.lines().count() <= 12, "{text}");
    }
}
