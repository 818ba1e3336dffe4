//! The instruction sets that hot loops are compiled for, chosen at run time.

pub(crate) mod deep;
mod planes;
pub(crate) mod shallow;

use std::sync::LazyLock;

use fearless_simd::Level;

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct Kernel {
    name: &'static str,
    level: Level,
}

impl Kernel {
    /// Fastest first. The last, `portable`, has vectors of 128 bits: SSE or NEON.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(target_arch = "x86_64")]
        let levels = [
            ("avx512", best.as_avx512().map(Level::Avx512)),
            ("avx2", best.as_avx2().map(Level::Avx2)),
            ("portable", best.as_sse4_2().map(Level::Sse4_2).or(Some(best))),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let levels = [("portable", Some(best))];
        levels.into_iter().filter_map(|(name, level)| Some(Self { name, level: level? })).collect()
    }

    /// The available kernel that `PLEXMAP_KERNEL` names, or else the fastest.
    pub fn best() -> Self {
        static BEST: LazyLock<Kernel> = LazyLock::new(|| {
            let (available, wanted) =
                (Kernel::available(), std::env::var("PLEXMAP_KERNEL").unwrap_or_default());
            available.iter().copied().find(|kernel| kernel.name() == wanted).unwrap_or(available[0])
        });
        *BEST
    }

    pub fn name(self) -> &'static str {
        self.name
    }

    /// For `fearless_simd::dispatch!`. Only code that is inlined into that gains, so mark what it calls
    /// `#[inline(always)]`.
    pub fn level(self) -> Level {
        self.level
    }
}

/// The positions of a mask's set bits, ascending.
#[inline(always)]
pub fn ones(mut mask: u64) -> impl Iterator<Item = usize> + Clone {
    (0..mask.count_ones()).map(move |_| {
        let at = mask.trailing_zeros();
        mask &= mask - 1;
        at as usize
    })
}

/// Asks for `items` to be brought into the cache.
#[inline(always)]
#[allow(unsafe_code)]
pub fn prefetch<T>(items: &[T]) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        let (mut line, end) = (items.as_ptr().cast::<i8>().map_addr(|at| at & !63), items.as_ptr_range().end);
        while line < end.cast() {
            // SAFETY: SSE is part of x86-64, and a prefetch has no effect but on timing.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(line) };
            line = line.wrapping_add(64);
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = items;
}
