//! Natural logarithms of small numbers.

/// In parts of `ONE`.
#[derive(Clone, Copy)]
pub struct Logarithms([u8; 64]);

impl Logarithms {
    pub const ONE: i32 = 32;

    pub fn new() -> Self {
        Self(std::array::from_fn(|n| (f64::from(Self::ONE) * (n.max(1) as f64).ln()).round() as u8))
    }

    #[inline(always)]
    pub fn of(&self, n: i32) -> i32 {
        self.0[(n as usize).min(63)].into()
    }
}
