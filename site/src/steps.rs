//! Finds the lasting steps in a series of noisy measurements.

/// A measurement is held against the median of up to this many before it.
const WINDOW: usize = 5;
/// The noise is not known from fewer measurements than this.
const LEAST_MEASUREMENTS: usize = 5;
/// A step is at least this many times the median difference between neighbours, or about five standard deviations.
const TIMES_THE_NOISE: f64 = 5.0;

/// How much a series varies by chance. `least_step` is the smallest step worth telling, as a fraction.
#[derive(Clone, Copy)]
pub enum Noise {
    /// The same input always gives the same value.
    None { least_step: f64 },
    /// It is estimated from the series itself.
    Measured { least_step: f64 },
}

#[derive(Debug)]
pub struct Step {
    /// The first measurement at the new level.
    pub at: usize,
    /// The new level over the old.
    pub factor: f64,
    /// Chance cannot explain it, or the next measurement agrees.
    pub is_confirmed: bool,
}

/// `values` are above zero. None if they are too few to tell.
pub fn find(values: &[f64], noise: Noise) -> Option<Vec<Step>> {
    let logs: Vec<f64> = values.iter().map(|value| value.ln()).collect();
    let (limit, is_exact) = match noise {
        Noise::None { least_step } => (least_step.ln_1p(), true),
        Noise::Measured { least_step } => {
            // A value that repeats exactly came from the cache, and says nothing about the noise.
            let moves = logs.windows(2).map(|pair| (pair[1] - pair[0]).abs());
            let moves: Vec<f64> = moves.filter(|size| *size > 0.0).collect();
            if moves.len() + 1 < LEAST_MEASUREMENTS {
                return None;
            }
            (least_step.ln_1p().max(TIMES_THE_NOISE * median(&moves)), false)
        }
    };
    let (mut steps, mut level_since) = (Vec::new(), 0);
    for at in 1..logs.len() {
        let earlier = &logs[level_since.max(at.saturating_sub(WINDOW))..at];
        let level = if is_exact { logs[at - 1] } else { median(earlier) };
        let size = logs[at] - level;
        let next = logs[at..].iter().find(|next| **next != logs[at]);
        let lasts = next.map(|next| (next - level) * size.signum() > limit);
        // One first measurement is no level: it may be the outlier itself.
        if size.abs() > limit && (is_exact || (at > 1 && lasts != Some(false))) {
            steps.push(Step { at, factor: size.exp(), is_confirmed: is_exact || lasts.is_some() });
            level_since = at;
        }
    }
    (values.len() > 1).then_some(steps)
}

fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}

#[cfg(test)]
mod tests {
    use super::*;

    const TIME: Noise = Noise::Measured { least_step: 0.1 };

    fn places(values: &[f64], noise: Noise) -> Vec<(usize, bool)> {
        find(values, noise).unwrap().iter().map(|step| (step.at, step.is_confirmed)).collect()
    }

    #[test]
    fn a_lasting_step_is_found_and_a_spike_is_not() {
        assert_eq!(places(&[1.0, 1.02, 0.99, 1.01, 1.5, 1.52, 1.49], TIME), [(4, true)]);
        assert_eq!(places(&[1.0, 1.02, 0.99, 1.01, 1.5, 1.0, 1.02], TIME), []);
        assert_eq!(places(&[1.0, 1.02, 0.99, 1.01, 1.0, 0.5], TIME), [(5, false)]);
    }

    #[test]
    fn the_same_step_is_not_found_in_a_noisy_series_or_a_short_one() {
        assert_eq!(places(&[1.0, 1.3, 0.9, 1.2, 1.5, 1.8, 1.4], TIME), []);
        assert!(find(&[1.0, 1.0, 1.0, 1.0, 1.5, 1.51], TIME).is_none());
    }

    #[test]
    fn an_exact_series_shows_every_step_that_is_large_enough() {
        let size = Noise::None { least_step: 0.01 };
        assert_eq!(places(&[1.0, 1.005, 1.05, 1.0], size), [(2, true), (3, true)]);
    }
}
