//! What the operating system provides: memory, files and signals.

pub mod append_log;
pub mod interrupt;
pub mod memory;
pub mod replacement;
pub mod storage;
