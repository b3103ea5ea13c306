//! The vector instruction sets that this machine can run.

use fearless_simd::Level as InstructionSet;

/// Each with its name, the fastest last.
pub fn instruction_sets() -> Vec<(&'static str, InstructionSet)> {
    let best = InstructionSet::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let sets = [
        ("sse2", best.as_sse2().map(InstructionSet::Sse2)),
        ("sse4.2", best.as_sse4_2().map(InstructionSet::Sse4_2)),
        ("avx2", best.as_avx2().map(InstructionSet::Avx2)),
        ("avx512", best.as_avx512().map(InstructionSet::Avx512)),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let sets = [(if cfg!(target_arch = "aarch64") { "neon" } else { "portable" }, Some(best))];
    sets.into_iter().filter_map(|(name, instruction_set)| Some((name, instruction_set?))).collect()
}
