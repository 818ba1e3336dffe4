//! The instruction sets that hot loops are compiled for, chosen at run time.
#![allow(unsafe_code)]

pub(crate) mod deep;
pub(crate) mod shallow;

use std::sync::LazyLock;

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(Isa);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Isa {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    Portable,
}

impl Kernel {
    /// Fastest first.
    pub fn available() -> Vec<Self> {
        let mut found = vec![Self(Isa::Portable)];
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
        {
            found.push(Self(Isa::Avx2));
            if is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vl") {
                found.push(Self(Isa::Avx512));
            }
        }
        found.reverse();
        found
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
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512 => "avx512",
            #[cfg(target_arch = "x86_64")]
            Isa::Avx2 => "avx2",
            Isa::Portable => "portable",
        }
    }

    /// Compiles `work` for this instruction set. Only code that is inlined into it gains, so mark the closure
    /// and what it calls `#[inline(always)]`. Its argument, a constant in each copy, says whether `mul_add`
    /// is one instruction.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce(bool) -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx512bw,avx512vl,avx2,fma")]
        fn avx512<R>(work: impl FnOnce(bool) -> R) -> R {
            work(true)
        }
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2,fma")]
        fn avx2<R>(work: impl FnOnce(bool) -> R) -> R {
            work(true)
        }
        match self.0 {
            // SAFETY: a `Kernel` is only made for instructions that were detected.
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512 => unsafe { avx512(work) },
            #[cfg(target_arch = "x86_64")]
            Isa::Avx2 => unsafe { avx2(work) },
            Isa::Portable => work(cfg!(target_arch = "aarch64")),
        }
    }
}

/// Asks for `bytes` to be brought into the cache.
#[inline(always)]
pub(crate) fn prefetch(bytes: &[u8]) {
    for byte in bytes.iter().step_by(64).chain(bytes.last()) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: SSE is part of x86-64, and a prefetch has no effect but on timing.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(
                std::ptr::from_ref(byte).cast(),
            );
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = byte;
    }
}
