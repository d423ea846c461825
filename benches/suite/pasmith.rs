pub fn run(figures: &mut crate::measure::Figures) {
    figures.not_measured("pasmith", "its benchmark");
}
