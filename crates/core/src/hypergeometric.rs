//! The upper tail of the hypergeometric distribution, in log space: p reaches 1e-394 on real data.

/// A series stops once its next term is below this share of the sum.
const NEGLIGIBLE: f64 = 1e-14;

/// Draws from a population of fixed size.
#[derive(Clone, Debug)]
pub struct Hypergeometric {
    ln_factorial: Vec<f64>,
}

impl Hypergeometric {
    pub fn new(population: usize) -> Self {
        Self { ln_factorial: (0..=population).map(|n| libm::lgamma(n as f64 + 1.0)).collect() }
    }

    /// −ln of the chance that random sets of sizes `n` and `m` have at least `shared` members in common.
    /// Neither size may exceed the population.
    pub fn neg_ln_tail(&self, shared: usize, n: usize, m: usize) -> f64 {
        let population = self.ln_factorial.len() - 1;
        // A fixed order makes the result symmetric to the last bit.
        let (n, m) = (n.min(m), n.max(m));
        let fewest = (n + m).saturating_sub(population);
        if shared <= fewest {
            return 0.0;
        }
        if shared > n {
            return f64::INFINITY;
        }
        // P(i + 1) / P(i), as numerator and denominator.
        let step = |i: usize| {
            ((n - i) as f64 * (m - i) as f64, (i + 1) as f64 * (population + i + 1 - n - m) as f64)
        };
        // Sum away from the mode, so that terms shrink.
        if (shared * (population + 2)) as u64 > (n as u64 + 1) * (m as u64 + 1) {
            let sum = series((shared..n).map(step));
            (-self.ln_mass(shared, n, m) - libm::log(sum)).max(0.0)
        } else {
            let sum = series((fewest..shared - 1).rev().map(step).map(|(up, down)| (down, up)));
            -libm::log1p(-libm::exp(self.ln_mass(shared - 1, n, m)) * sum)
        }
    }

    fn ln_mass(&self, shared: usize, n: usize, m: usize) -> f64 {
        let f = &self.ln_factorial;
        let population = f.len() - 1;
        let ln_choose = |all: usize, some: usize| f[all] - f[all - some] - f[some];
        ln_choose(m, shared) + ln_choose(population - m, n - shared) - ln_choose(population, n)
    }
}

/// 1 + r₁ + r₁r₂ + …, for falling ratios.
fn series(ratios: impl Iterator<Item = (f64, f64)>) -> f64 {
    let (mut term, mut sum) = (1.0, 1.0);
    for (numerator, denominator) in ratios {
        term *= numerator / denominator;
        sum += term;
        if term < NEGLIGIBLE * sum {
            break;
        }
    }
    sum
}

#[cfg(test)]
mod tests {
    use statrs::distribution::Discrete;

    use super::*;

    #[test]
    fn tails_have_their_golden_values() {
        for (shared, n, m, population, expected) in [
            (10, 11, 12, 100, 23.9151822190851),
            (3, 4, 5, 5891, 20.5626496656604),
            (670, 813, 1196, 5891, 906.772988216736),
        ] {
            let found = Hypergeometric::new(population).neg_ln_tail(shared, n, m);
            assert!((found - expected).abs() < 1e-9, "{found} against {expected}");
        }
        assert!(Hypergeometric::new(5891).neg_ln_tail(22, 1064, 1088).abs() < 1e-16);
    }

    #[test]
    fn every_small_tail_equals_the_sum_of_its_masses() {
        for population in [1, 2, 7, 30] {
            let tails = Hypergeometric::new(population as usize);
            for (n, m) in (0..=population).flat_map(|n| (0..=population).map(move |m| (n, m))) {
                let oracle = statrs::distribution::Hypergeometric::new(population, n, m).unwrap();
                for shared in 0..=n.min(m) + 1 {
                    let expected: f64 = (shared..=n.min(m)).map(|i| oracle.pmf(i)).sum();
                    let found = (-tails.neg_ln_tail(shared as usize, n as usize, m as usize)).exp();
                    assert!((found - expected).abs() <= 1e-10 * expected, "{shared} {n} {m} {population}");
                }
            }
        }
    }
}
