//! Choosing the instruction set.

use std::ffi::CStr;
use std::fmt;
use std::sync::atomic::{AtomicU8, Ordering};

use crate::{Error, Result};

/// An instruction set that the kernels are compiled for. All give the same answers, in the same order.
///
/// The best one that the processor has is used, unless [`force`](Self::force) or the environment variable
/// `OPCODE_SIMD` names another that it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SimdLevel {
    /// Whatever the compiler's target offers, on processors other than x86 and 64-bit ARM.
    Portable = 1,
    /// Every x86-64 processor.
    Sse2,
    /// Haswell, Zen and later.
    Avx2,
    /// Ice Lake, Zen 4 and later.
    Avx512,
    /// Every 64-bit ARM processor.
    Neon,
}

/// The level in use, or 0 before the first query. Only ever holds one that the processor has.
static CURRENT: AtomicU8 = AtomicU8::new(0);

impl SimdLevel {
    pub(crate) const ALL: [Self; 5] = [Self::Portable, Self::Sse2, Self::Avx2, Self::Avx512, Self::Neon];

    /// The levels that this processor has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|level| level.is_available())
    }

    fn is_available(self) -> bool {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        match self {
            Self::Avx512 => return fearless_simd::Level::new().as_avx512().is_some(),
            Self::Avx2 => return fearless_simd::Level::new().as_avx2().is_some(),
            _ => {}
        }
        self == baseline::LEVEL
    }

    /// The level that queries use.
    #[inline(always)]
    pub fn current() -> Self {
        let chosen = usize::from(CURRENT.load(Ordering::Relaxed));
        Self::ALL.get(chosen.wrapping_sub(1)).copied().unwrap_or_else(Self::choose)
    }

    #[cold]
    fn choose() -> Self {
        // SAFETY: `getenv` returns null or a C string, which is used at once. `std::env::var` would allocate.
        let wanted = unsafe { libc::getenv(c"OPCODE_SIMD".as_ptr()).as_ref().map(|name| CStr::from_ptr(name)) };
        let named = Self::available().find(|level| Some(level.name()) == wanted);
        let level = named.or(Self::available().last()).unwrap_or(baseline::LEVEL);
        CURRENT.store(level as u8, Ordering::Relaxed);
        level
    }

    /// Makes every thread use this level, for tests and benchmarks. Fails if the processor lacks it.
    pub fn force(self) -> Result<()> {
        Error::unless(self.is_available(), "the SIMD level", "is not one that this processor has")?;
        CURRENT.store(self as u8, Ordering::Relaxed);
        Ok(())
    }

    pub(crate) fn name(self) -> &'static CStr {
        match self {
            Self::Portable => c"portable",
            Self::Sse2 => c"sse2",
            Self::Avx2 => c"avx2",
            Self::Avx512 => c"avx512",
            Self::Neon => c"neon",
        }
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name().to_string_lossy())
    }
}

/// The level that the compiler's target guarantees.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod baseline {
    pub const LEVEL: super::SimdLevel = super::SimdLevel::Sse2;
    pub type Token = fearless_simd::Sse2;
    #[cfg(not(target_feature = "sse2"))]
    compile_error!("x86 targets need SSE2");
    // SAFETY: the build stops above on the few x86 targets without SSE2.
    pub const TOKEN: Token = unsafe { Token::assume_supported() };
}

#[cfg(target_arch = "aarch64")]
mod baseline {
    pub const LEVEL: super::SimdLevel = super::SimdLevel::Neon;
    pub type Token = fearless_simd::Neon;
    pub const TOKEN: Token = match fearless_simd::Level::baseline() {
        fearless_simd::Level::Neon(neon) => neon,
        _ => panic!("64-bit ARM targets need NEON"),
    };
}

#[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
mod baseline {
    pub const LEVEL: super::SimdLevel = super::SimdLevel::Portable;
    pub type Token = fearless_simd::Fallback;
    pub const TOKEN: Token = Token::new();
}

/// The level that needs no dispatch, for work that is too short to repay one.
pub(crate) type Baseline = baseline::Token;
pub(crate) const BASELINE: Baseline = baseline::TOKEN;

/// Proof that the processor has the current level.
pub(crate) enum Token {
    Baseline(baseline::Token),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx2(fearless_simd::Avx2),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx512(fearless_simd::Avx512),
}

impl Token {
    #[inline(always)]
    pub fn current() -> Self {
        if CURRENT.load(Ordering::Relaxed) == 0 {
            SimdLevel::choose();
        }
        Self::chosen()
    }

    /// The baseline, if no level has been chosen yet. Building or loading a model chooses one.
    #[inline(always)]
    pub fn chosen() -> Self {
        match CURRENT.load(Ordering::Relaxed) {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            level if level == SimdLevel::Avx512 as u8 => {
                // SAFETY: only a level that the processor has is ever current.
                Self::Avx512(unsafe { fearless_simd::Avx512::assume_supported() })
            }
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            level if level == SimdLevel::Avx2 as u8 => {
                // SAFETY: as above.
                Self::Avx2(unsafe { fearless_simd::Avx2::assume_supported() })
            }
            _ => Self::Baseline(baseline::TOKEN),
        }
    }
}

/// `dispatch!(simd => kernel(simd, ..))` compiles the expression for each level, and runs the current one's.
macro_rules! dispatch {
    ($simd:ident => $($kernel:tt)+) => {
        match $crate::simd::Token::current() {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::simd::Token::Avx512($simd) => $crate::simd::outlined!($simd, $($kernel)+),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::simd::Token::Avx2($simd) => $crate::simd::outlined!($simd, $($kernel)+),
            $crate::simd::Token::Baseline($simd) => $crate::simd::outlined!($simd, $($kernel)+),
        }
    };
}
pub(crate) use dispatch;

/// `dispatch_with!(simd, first: Type, .. => kernel(simd, first, ..); -> Type)` is a [`dispatch!`] for a query of a model.
/// The kernel sees only the variables that are named, which reach it in registers.
#[cfg(feature = "capi")]
macro_rules! dispatch_with {
    ($simd:ident $(, $name:ident: $type:ty)* => $kernel:expr; -> $result:ty) => {{
        fearless_simd::kernel!(fn with_avx512($simd: Avx512 $(, $name: $type)*) -> $result { $kernel });
        fearless_simd::kernel!(fn with_avx2($simd: Avx2 $(, $name: $type)*) -> $result { $kernel });
        #[inline(never)]
        fn with_baseline($simd: $crate::simd::Baseline $(, $name: $type)*) -> $result {
            $kernel
        }
        match $crate::simd::Token::chosen() {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::simd::Token::Avx512(simd) => with_avx512(simd $(, $name)*),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::simd::Token::Avx2(simd) => with_avx2(simd $(, $name)*),
            $crate::simd::Token::Baseline(simd) => with_baseline(simd $(, $name)*),
        }
    }};
}
#[cfg(feature = "capi")]
pub(crate) use dispatch_with;

/// `narrowly!(simd => kernel(simd, ..))` keeps the expression to vectors of 256 bits, and so to four doubles. The
/// level's type must be called `S`.
///
/// It is for work that is short or rare. On Intel's processors a few wider instructions slow all that follows them.
macro_rules! narrowly {
    ($simd:ident => $kernel:expr) => {{
        // The test is a constant, so that only one copy is compiled.
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let result = if const { <Doubles<S>>::LEN > 4 } {
            let $simd = $simd.level().as_avx2().expect("AVX-512 includes AVX2");
            $kernel
        } else {
            $kernel
        };
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let result = $kernel;
        result
    }};
}
pub(crate) use narrowly;

/// `outlined!(simd, expression)` compiles the expression as a function of its own, with the level's instructions.
///
/// With `move` before it, it takes copies of what it names, so the caller need not keep those in memory.
macro_rules! outlined {
    ($simd:ident, move $kernel:expr) => {
        $crate::simd::call_outlined(
            $simd,
            #[inline(always)]
            move || $kernel,
        )
    };
    ($simd:ident, $kernel:expr) => {
        $crate::simd::call_outlined(
            $simd,
            #[inline(always)]
            || $kernel,
        )
    };
}
pub(crate) use outlined;

/// `aside!(simd, expression)` is [`outlined!`] and [`narrowly!`] at once, for work that must neither take a kernel's
/// registers nor widen its instructions.
macro_rules! aside {
    ($simd:ident, $($kernel:tt)+) => {
        $crate::simd::narrowly!($simd => $crate::simd::outlined!($simd, $($kernel)+))
    };
}
pub(crate) use aside;

#[inline(never)]
pub(crate) fn call_outlined<S: fearless_simd::Simd, R>(simd: S, kernel: impl FnOnce() -> R) -> R {
    simd.vectorize(kernel)
}
