//! The seven defect families, turned on diffboard itself.
//!
//! A cell applies a relation, and notes each flag, key and cache that it really used. `integrity` holds
//! those notes against inventories that are derived from the product, so a new one needs a cell.

mod ablation;
mod identity;
mod integrity;
pub mod inventory;
mod optimised;
mod routes;
mod spelling;
mod subject;
mod truth;

use std::sync::OnceLock;

use diffboard_engine::oracles::families::harness::Family;

use subject::Exercised;

struct Cell {
    name: &'static str,
    family: Family,
    /// Runs the cell once, however many tests ask. Nothing if it lacks a tool.
    run: fn() -> Option<&'static Exercised>,
}

macro_rules! cells {
    ($($family:ident $module:ident::$name:ident needs [$($tool:literal),*];)+) => {
        const CELLS: &[Cell] = &[$(Cell {
            name: stringify!($name),
            family: Family::$family,
            run: || {
                static EXERCISED: OnceLock<Exercised> = OnceLock::new();
                crate::support::have(&[$($tool),*]).then(|| EXERCISED.get_or_init(|| Exercised::by($module::$name)))
            },
        }),+];

        $(#[test]
        fn $name() {
            (CELLS.iter().find(|cell| cell.name == stringify!($name)).unwrap().run)();
        })+
    };
}

cells! {
    F1 ablation::a_failing_tool_is_never_a_cleaner_verdict needs ["csmith", "fpc"];
    F1 ablation::a_manifest_without_a_field_is_never_a_cleaner_diff needs [];
    F1 ablation::damaged_files_in_the_store_change_no_verdict_in_silence needs [];
    F2 routes::every_route_to_a_verdict_gives_the_same_cases needs ["csmith", "fpc", "abidiff"];
    F2 routes::every_reader_of_two_commits_counts_the_same_changes needs [];
    F2 routes::every_route_to_one_divergence_names_the_same_one needs [];
    F3 identity::the_surroundings_do_not_show_in_a_manifest needs [];
    F3 identity::the_demo_is_the_same_in_any_folder needs [];
    F3 identity::different_inputs_stay_different needs [];
    F4 spelling::names_decide_no_verdict needs [];
    F4 spelling::phrases_count_only_where_their_fact_holds needs [];
    F5 optimised::reference_mode_threads_and_caches_give_the_same_bytes needs ["csmith", "fpc", "abidiff"];
    F5 optimised::a_cache_key_covers_each_input needs [];
    F5 optimised::an_updated_board_equals_a_fresh_one needs [];
    F6 truth::compilers_that_agree_with_gcc_have_no_diff needs ["clang", "tcc", "pcc"];
    F6 truth::documented_differences_are_found needs ["pcc"];
}
