//! How many threads and how much memory an engine may have.

use std::io;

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

/// Bytes that this process could still use, where the system says. Linux grants any mapping and kills the process
/// when it runs out, so the question must be asked first. Windows refuses the mapping itself.
fn available_bytes() -> Option<u64> {
    let number_after = |path: &str, label: &str| {
        let text = std::fs::read_to_string(path).ok()?;
        text.lines().find_map(|line| line.strip_prefix(label)?.split_whitespace().next()?.parse::<u64>().ok())
    };
    let machine = number_after("/proc/meminfo", "MemAvailable:").map(|kilobytes| kilobytes * 1024);
    let container = number_after("/sys/fs/cgroup/memory.max", "")
        .map(|limit| limit.saturating_sub(number_after("/sys/fs/cgroup/memory.stat", "anon ").unwrap_or(0)));
    machine.into_iter().chain(container).min()
}
