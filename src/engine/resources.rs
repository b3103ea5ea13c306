//! How many threads and how much memory an engine may have.

use std::io;

use crate::system::memory::available_bytes;

pub const DEFAULT_HASH_MEGABYTES: usize = 16;
/// 32 TB, so that only the machine sets the limit.
pub const MAX_HASH_MEGABYTES: usize = 1 << 25;
pub const MAX_THREADS: usize = 1024;
/// Histories, accumulators and the stack in use, with room to spare.
pub const MEGABYTES_PER_THREAD: usize = 8;

/// Refuses what the system would grant now and kill the process for later.
pub fn check_memory(extra_megabytes: usize) -> io::Result<()> {
    match available_bytes().map(|bytes| bytes >> 20) {
        Some(available) if extra_megabytes as u64 > available => {
            Err(io::Error::other(format!("only {available} MB more are available")))
        }
        _ => Ok(()),
    }
}
