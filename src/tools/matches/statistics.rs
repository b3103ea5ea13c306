//! Elo and the sequential test. Both count pairs of games, since the two games of an opening are not independent.

/// A pair's possible scores, as shares.
const SHARES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// Standard deviations to either end of a 95% interval.
const Z_95: f64 = 1.959_964;
/// A lead of this much Elo is odds of ten to one.
const ELO_SCALE: f64 = 400.0;
/// Added to the count of each kind of pair, so that no mean score is impossible.
const PADDING: f64 = 1e-3;
const BISECTIONS: usize = 40;

/// How many pairs gave the first engine 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pentanomial(pub [u32; 5]);

/// Logistic Elo. It is infinite when one side has every point.
fn elo_of(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    ELO_SCALE * (share / (1.0 - share)).log10()
}

fn share_of(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / ELO_SCALE))
}

impl Pentanomial {
    fn sum(&self, term: impl Fn(f64) -> f64) -> f64 {
        self.0.iter().zip(SHARES).map(|(&count, share)| f64::from(count) * term(share)).sum()
    }

    /// The low end of the 95% interval, the estimate and the high end. It takes two pairs.
    pub fn elo(&self) -> Option<[f64; 3]> {
        let pairs = self.sum(|_| 1.0);
        let mean = self.sum(|share| share) / pairs;
        // Pairs that all score alike prove no certainty, so they count as if one had differed by half a point.
        let variance = (self.sum(|share| (share - mean).powi(2)) / (pairs - 1.0)).max(SHARES[1].powi(2) / pairs);
        let error = Z_95 * (variance / pairs).sqrt();
        (pairs >= 2.0).then(|| [mean - error, mean, mean + error].map(elo_of))
    }

    /// The log-likelihood, up to a constant, of the likeliest distribution whose mean score is `mean`.
    ///
    /// That distribution weighs each observed frequency by `1 / (1 + θ (share - mean))`, for the θ that brings the
    /// mean about.
    fn best_log_likelihood(&self, mean: f64) -> f64 {
        let padded =
            |term: &dyn Fn(f64) -> f64| self.sum(term) + SHARES.iter().map(|&share| PADDING * term(share)).sum::<f64>();
        let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
        for _ in 0..BISECTIONS {
            let theta = f64::midpoint(low, high);
            let excess = padded(&|share| (share - mean) / (1.0 + theta * (share - mean)));
            (low, high) = if excess > 0.0 { (theta, high) } else { (low, theta) };
        }
        -padded(&|share| (1.0 + f64::midpoint(low, high) * (share - mean)).ln())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hypothesis {
    /// The difference is `elo0`.
    H0,
    /// The difference is `elo1`.
    H1,
}

/// A generalised sequential probability ratio test between two differences in logistic Elo.
#[derive(Clone, Copy, Debug)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of accepting H1 when H0 is true.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 is true.
    pub beta: f64,
}

impl Sprt {
    pub fn log_likelihood_ratio(&self, pairs: &Pentanomial) -> f64 {
        pairs.best_log_likelihood(share_of(self.elo1)) - pairs.best_log_likelihood(share_of(self.elo0))
    }

    /// The ratios at which H0, and H1, is accepted.
    pub fn bounds(&self) -> (f64, f64) {
        ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln())
    }

    pub fn verdict(&self, pairs: &Pentanomial) -> Option<Hypothesis> {
        let (ratio, (lower, upper)) = (self.log_likelihood_ratio(pairs), self.bounds());
        (ratio <= lower).then_some(Hypothesis::H0).or((ratio >= upper).then_some(Hypothesis::H1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A pair from an opening that favours White, between engines `elo` apart. Half of the games are drawn.
    fn simulate_pair(elo: f64, rng: &mut fastrand::Rng) -> usize {
        let half_points = |edge: f64| match rng.f64() - (share_of(elo) + edge - 0.25) {
            ..0.0 => 2,
            ..0.5 => 1,
            _ => 0,
        };
        [0.1, -0.1].map(half_points).iter().sum()
    }

    #[test]
    fn elo_matches_a_case_worked_by_hand() {
        // Mean 0.625, sample variance 1/48, so a standard error of 0.0722.
        let [low, elo, high] = Pentanomial([0, 0, 2, 2, 0]).elo().unwrap();
        assert_eq!([low, elo, high].map(f64::round), [-11.0, 89.0, 206.0]);
        assert_eq!(Pentanomial([0, 0, 0, 0, 1]).elo(), None);
        assert_eq!(Pentanomial([0, 0, 0, 0, 9]).elo().unwrap()[1], f64::INFINITY);
    }

    #[test]
    fn pairs_that_all_score_alike_leave_an_interval() {
        assert_eq!(Pentanomial([0, 0, 10, 0, 0]).elo().unwrap().map(f64::round), [-34.0, 0.0, 34.0]);
        assert!(Pentanomial([0, 0, 0, 0, 9]).elo().unwrap()[0].is_finite());
    }

    #[test]
    fn the_interval_covers_the_true_elo_19_times_in_20() {
        let rng = &mut fastrand::Rng::with_seed(1);
        let covers = |_: &u32| {
            let mut pairs = Pentanomial::default();
            (0..200).for_each(|_| pairs.0[simulate_pair(30.0, rng)] += 1);
            pairs.elo().is_some_and(|[low, _, high]| (low..high).contains(&30.0))
        };
        assert!((3740..=3860).contains(&(0..4000).filter(covers).count()));
    }

    #[test]
    fn the_sprt_errs_as_often_as_declared() {
        const TESTS: usize = 2000;
        let rng = &mut fastrand::Rng::with_seed(1);
        for (alpha, beta) in [(0.05, 0.05), (0.02, 0.15)] {
            let sprt = Sprt { elo0: 0.0, elo1: 25.0, alpha, beta };
            for (elo, wrong, declared) in [(sprt.elo0, Hypothesis::H1, alpha), (sprt.elo1, Hypothesis::H0, beta)] {
                let errs = |_: &usize| {
                    let mut pairs = Pentanomial::default();
                    let mut verdicts = std::iter::repeat_with(|| {
                        pairs.0[simulate_pair(elo, rng)] += 1;
                        sprt.verdict(&pairs)
                    });
                    verdicts.find_map(|verdict| verdict) == Some(wrong)
                };
                let rate = (0..TESTS).filter(errs).count() as f64 / TESTS as f64;
                println!("true Elo {elo}: declared {declared}, measured {rate}");
                assert!(
                    (rate - declared).abs() <= 3.0 * (declared * (1.0 - declared) / TESTS as f64).sqrt(),
                    "{rate} for {declared}"
                );
            }
        }
    }
}
