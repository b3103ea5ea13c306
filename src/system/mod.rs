//! What the operating system provides: memory, files and signals.

pub mod interrupt;
pub mod memory;
pub mod storage;
