//! What can be checked of the generator without a compiler.

use diffboard_clanguage::{
    Case, Construct, Constructs, Dialect, Limit, REVISION, Sources, TOPICS, Topic, shrink,
};

fn cases(seed: u64, count: usize, banned: &Constructs) -> Vec<Case> {
    (0..count).filter_map(|index| Case::generate(seed, index, banned)).collect()
}

/// A gate tells a new corpus from a regression by the revision. If this fails, raise that.
#[test]
fn a_revision_gives_the_same_cases_everywhere() {
    let text: String = cases(20260830, 400, &Constructs::new()).iter().map(Case::text).collect();
    let checksum =
        text.bytes().fold(0u32, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
    assert_eq!((REVISION, checksum), (8, 1302839150));
}

#[test]
fn the_first_cases_cover_every_topic() {
    assert!((0..TOPICS.len()).map(|index| Topic::at(index).name).eq(TOPICS.map(|it| it.name)));
}

#[test]
fn every_construct_that_a_compiler_may_lack_turns_up() {
    let mut unseen: Constructs =
        Construct::all().filter(|it| Sources::plainest(*it).is_some()).collect();
    for index in 0..20_000 {
        let case = Case::generate(1, index, &Constructs::new()).unwrap();
        unseen.retain(|construct| !case.constructs().contains(construct));
        if unseen.is_empty() {
            return;
        }
    }
    panic!("never generated: {unseen:?}");
}

#[test]
fn a_form_stands_in_other_constructs() {
    use Construct::*;
    let all = cases(6, 2500, &Constructs::new());
    let initialisers = all.iter().filter(|case| case.topic.name == "initialisers");
    let met: Constructs = initialisers.flat_map(|case| case.constructs()).copied().collect();
    for other in
        [DeadCode, JumpIntoBlock, UnevaluatedOperand, StatementExpression, Generic, Vla, Inline]
    {
        assert!(met.contains(&other), "{other:?}");
    }
}

#[test]
fn any_statement_can_be_a_form_of_another_topic() {
    use Construct::*;
    let of_statements = (0..30_000).filter(|index| Topic::at(*index).name == "statements");
    let all = of_statements.filter_map(|index| Case::generate(6, index, &Constructs::new()));
    let met = Constructs::from_iter(all.flat_map(|case| case.constructs().clone()));
    for subject in [Declarator, Table, AddressConstant, Promotion, Shadowing, Update, Layout] {
        assert!(met.contains(&subject), "{subject:?}");
    }
    for subject in [Rescanning, Library, LongJump, ExternalObject, Main] {
        assert!(!met.contains(&subject), "{subject:?}");
    }
}

#[test]
fn a_banned_construct_is_never_used() {
    let banned: Constructs = Construct::all().filter(|it| it.dialect() == Dialect::Gnu).collect();
    for case in cases(2, 500, &banned) {
        let text = case.text();
        assert!(case.constructs().is_disjoint(&banned), "{text}");
        assert!(
            !["__attribute", "__builtin", "typeof", "({"].iter().any(|it| text.contains(it)),
            "{text}"
        );
    }
}

#[test]
fn what_every_case_starts_with_needs_no_volatile() {
    let all = cases(2, 300, &[Construct::Volatile].into());
    let arithmetic = Vec::from_iter(all.iter().filter(|case| case.topic.name == "arithmetic"));
    let text = Sources::of(&arithmetic).files.remove(0).1;
    assert!(text.contains("dirty_stack();") && !text.contains("volatile"), "{text}");
}

#[test]
fn taking_out_an_unused_construct_changes_nothing() {
    for case in cases(3, 300, &Constructs::new()) {
        let unused = Construct::all().find(|it| !case.constructs().contains(it)).unwrap();
        assert_eq!(case.without(unused).text(), case.text());
    }
}

#[test]
fn reducing_keeps_what_fails_and_drops_the_rest() {
    let has_range = |case: &Case| case.text().contains(" ... ");
    let large = cases(4, 1500, &Constructs::new()).into_iter().filter(has_range);
    let large = large.filter(|case| case.topic.name == "initialisers");
    let large = large.max_by_key(|case| case.text().len()).unwrap();
    let small = shrink(&large, Limit::None, |case| Ok::<_, ()>(has_range(case))).unwrap();
    let small =
        small.with_one_observation(|it| Ok::<_, ()>(it.iter().position(has_range))).unwrap();
    assert!(has_range(&small));
    assert!(large.text().lines().count() > 30, "{}", large.text());
    assert!(small.text().lines().count() <= 20, "{}", small.text());
}

#[test]
fn reducing_keeps_an_option_that_the_failure_needs() {
    let has_option = |case: &Case| case.sources().options.iter().any(|it| it == "-I");
    let all = Vec::from_iter(cases(4, 1500, &Constructs::new()).into_iter().filter(has_option));
    assert!(!all.is_empty());
    for whole in all {
        assert!(has_option(
            &shrink(&whole, Limit::None, |it| Ok::<_, ()>(has_option(it))).unwrap()
        ));
    }
}

#[test]
fn a_failure_around_a_form_is_reduced_without_it() {
    let has_cleanup = |case: &Case| case.constructs().contains(&Construct::Cleanup);
    let mut all = cases(4, 1500, &Constructs::new()).into_iter();
    let whole = all.find(|case| case.topic.name == "constants" && has_cleanup(case)).unwrap();
    let small = shrink(&whole, Limit::None, |case| Ok::<_, ()>(has_cleanup(case))).unwrap();
    assert!(!small.constructs().contains(&whole.subject()), "{}", small.text());
}

#[test]
fn a_line_of_a_shared_program_leads_to_its_case() {
    let cases = cases(5, 3, &Constructs::new());
    let sources = Sources::of(&Vec::from_iter(&cases));
    let line = sources.files[0].1.lines().position(|it| it.contains("void test_1(")).unwrap();
    assert_eq!(sources.case_at("case.c", line + 1), Some(1));
    assert_eq!(sources.case_at("case.c", 1), None);
}

#[test]
fn what_is_only_preprocessed_does_not_name_its_place_in_a_program() {
    let all = cases(7, 200, &Constructs::new());
    let sources = Sources::of(&Vec::from_iter(all.iter().filter(|case| case.is_preprocessed())));
    assert!(sources.is_preprocessed && !sources.files[0].1.contains("test_"));
}

#[test]
fn no_function_returns_the_address_of_its_compound_literal() {
    let is_statement = |number: &usize| Topic::at(*number).name == "statements";
    let texts = (0..50_000).filter(is_statement).filter_map(|number| {
        let case = Case::generate(777, number, &Constructs::new())?;
        (case.subject() == Construct::DeadCode).then(|| case.text())
    });
    let returned = Vec::from_iter(texts.filter_map(|text| {
        let (before, after) = text.split_once("return v")?;
        let declarator = format!(" *v{} = ", after.split_once(';')?.0);
        before.lines().find(|line| line.contains(&declarator)).map(String::from)
    }));
    assert!(returned.len() > 3);
    assert!(!returned.iter().any(|line| line.contains("){")), "{returned:?}");
}

#[test]
fn no_object_at_file_scope_has_a_struct_of_a_block() {
    let banned = [Construct::BitInt, Construct::FixedEnum, Construct::DigitSeparator].into();
    let of_initialisers = (0..10_000).filter(|index| Topic::at(*index).name == "initialisers");
    let mut local_tags = 0;
    for text in of_initialisers.filter_map(|it| Some(Case::generate(3, it, &banned)?.text())) {
        let (inner, outer): (Vec<_>, Vec<_>) = text.lines().partition(|it| it.starts_with(' '));
        for tag in inner.iter().filter_map(|it| it.trim().strip_prefix("struct ")?.split_once(" {"))
        {
            let ty = format!("struct {} ", tag.0);
            assert!(!outer.iter().any(|line| line.contains(&ty)), "{text}");
            local_tags += 1;
        }
    }
    assert!(local_tags > 5);
}

#[test]
fn a_signed_field_of_one_bit_is_not_given_a_one_to_shift() {
    let of_types = (0..20_000).filter(|index| Topic::at(*index).name == "types");
    let texts = of_types.filter_map(|it| Some(Case::generate(1, it, &Constructs::new())?.text()));
    let has_field = |text: &String| text.contains("; short it:1;") || text.contains("; int it:1;");
    let texts = Vec::from_iter(texts.filter(|it| it.contains("promoted") && has_field(it)));
    assert!(!texts.is_empty());
    texts.iter().for_each(|text| assert!(!text.contains(".it = 1"), "{text}"));
}
