//! Each tree sees a sample of rows drawn in proportion to their gradients and reweighted to stay unbiased
//! (Ibragimov and Gusev 2019). Easy negatives are nearly all of the rows, so most are skipped.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, i16x16, i32x16};
use rayon::prelude::*;

use super::margin::{UNIT, logistic};
use crate::blocks::{Blocks, LANES};
use crate::kernel::shallow::Program;
use crate::kernel::{Kernel, ones};
use crate::matrix::Matrix;
use crate::rule::Sum;

/// Rows that one task updates and samples.
const CHUNK: usize = 16 * LANES;

/// The probability at each sixteenth margin.
static PROBABILITIES: LazyLock<[f32; 4096]> =
    LazyLock::new(|| std::array::from_fn(|at| logistic((at as f32 - 2047.5) * 16.0 / UNIT)));

pub struct Sampler {
    chunks: Vec<Chunk>,
    wanted: usize,
    /// Rows whose gradient reaches this are always drawn. It is steered toward the wanted count.
    certain: f32,
}

/// Targets, weights and margins are padded, with rows that weigh nothing.
struct Chunk {
    rows: Vec<u32>,
    blocks: Blocks,
    targets: Vec<f32>,
    weights: Vec<f32>,
    margins: Vec<i16>,
    /// The last sample: each row and its sum.
    drawn: Vec<(u32, Sum)>,
}

impl Sampler {
    /// `rarer` is the weight of the rarer label.
    pub fn new(
        matrix: &Matrix,
        rows: &[u32],
        targets: &[f32],
        weights: &[f32],
        base: i16,
        wanted: usize,
        rarer: f64,
    ) -> Self {
        let chunk = |((rows, targets), weights): ((&[u32], &[f32]), &[f32])| {
            let blocks = Blocks::of(matrix, rows);
            let [targets, weights] =
                [targets, weights].map(|own| [own, &vec![0.0; blocks.rows() - own.len()]].concat());
            Chunk {
                rows: rows.to_vec(),
                margins: vec![base; blocks.rows()],
                blocks,
                targets,
                weights,
                drawn: Vec::new(),
            }
        };
        let chunks =
            rows.par_chunks(CHUNK).zip(targets.par_chunks(CHUNK)).zip(weights.par_chunks(CHUNK)).map(chunk);
        let certain = if rows.len() > wanted { (rarer / wanted as f64) as f32 } else { 0.0 };
        Self { chunks: chunks.collect(), wanted, certain }
    }

    /// Adds `newest` to the margins, and draws the rows for the next tree. `phase` is random, in [0, 1).
    pub fn draw(&mut self, newest: &Program, phase: f32) -> (Vec<u32>, Vec<Sum>) {
        self.chunks.par_iter_mut().for_each(|chunk| {
            newest.add(Kernel::best(), &chunk.blocks, &mut chunk.margins);
            dispatch!(Kernel::best().level(), simd => chunk.draw(simd, self.certain.max(1e-12), phase));
        });
        let count = self.chunks.iter().map(|chunk| chunk.drawn.len()).sum();
        let mut drawn = (Vec::with_capacity(count), Vec::with_capacity(count));
        self.chunks.iter().for_each(|chunk| drawn.extend(chunk.drawn.iter().copied()));
        self.certain *= (count as f32 / self.wanted as f32).clamp(0.5, 2.0);
        drawn
    }
}

impl Chunk {
    /// Systematic sampling, in sixteen interleaved series: a row is drawn when its series' running sum of chances
    /// passes a whole number.
    #[inline(always)]
    fn draw<S: Simd>(&mut self, simd: S, certain: f32, phase: f32) {
        let mut running = f32x16::from_fn(simd, |series| (phase + series as f32 * 7.0 / 16.0).fract());
        let (mut chances, mut drawn) = ([[0.0; 16]; CHUNK / 16], [0u16; CHUNK / 16]);
        let rows = (self.margins.as_chunks().0.iter())
            .zip(self.targets.as_chunks().0)
            .zip(self.weights.as_chunks().0);
        for (((margins, targets), weights), (chances, drawn)) in rows.zip(chances.iter_mut().zip(&mut drawn))
        {
            let [targets, weights] = [targets, weights].map(|values| f32x16::load_array_ref(simd, values));
            let probability = rough_logistic(simd, margins);
            let size = (targets - probability).abs().max(probability - probability * probability);
            let chance = (size * weights * (1.0 / certain)).min(1.0);
            running += chance;
            let passed = running.simd_ge(1.0) & chance.simd_gt(0.0);
            running = passed.select(running - 1.0, running);
            (*chances, *drawn) = (chance.to_array(), passed.to_bitmask() as u16);
        }
        self.drawn.clear();
        let (chances, probabilities) = (chances.as_flattened(), &*PROBABILITIES);
        for (first, masks) in (0..).step_by(64).zip(drawn.as_chunks::<4>().0) {
            let mask = masks.iter().rfold(0, |mask, &part| mask << 16 | u64::from(part));
            self.drawn.extend(ones(mask).map(|at| {
                let row = first + at;
                let probability = probabilities[usize::from(self.margins[row] as u16 ^ 0x8000) >> 4];
                let weight = self.weights[row] / chances[row];
                let hessian = (weight * probability * (1.0 - probability)).max(1e-12);
                (self.rows[row], Sum { gradient: weight * (self.targets[row] - probability), hessian })
            }));
        }
    }
}

/// Within 7%, which is enough for a chance: a float's bits are a piecewise linear logarithm of it.
#[inline(always)]
fn rough_logistic<S: Simd>(simd: S, margins: &[i16; 16]) -> f32x16<S> {
    const BITS_PER_STEP: i32 = (std::f32::consts::LOG2_E * (1 << 23) as f32 / UNIT) as i32;
    let (low, high) = i16x16::load_array_ref(simd, margins).widen();
    let margins: i32x16<S> = low.combine(high);
    let odds: f32x16<S> = (margins * BITS_PER_STEP + 1f32.to_bits() as i32).bitcast();
    odds / (odds + 1.0)
}
