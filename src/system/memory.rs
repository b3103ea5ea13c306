//! Free memory, and large tables: zeroed, on huge pages where the system has them, and an error if they cannot be had.
// A search reads its tables at random, so huge pages and prefetching pay. Neither has a safe interface.
#![allow(unsafe_code)]

use std::io;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;
use memmap2::{MmapMut, MmapRaw};

const CACHE_LINE: usize = 64;
const HUGE_PAGE: usize = 2 << 20;

/// A slice in its own memory mapping. It costs no memory until it is touched, and its elements are never dropped.
pub struct LargeBuffer<T> {
    map: MmapRaw,
    /// Bytes from the start of the mapping to the first huge page.
    offset: usize,
    len: usize,
    element: PhantomData<T>,
}

impl<T: Zeroable> LargeBuffer<T> {
    pub fn zeroed(len: usize) -> io::Result<Self> {
        const { assert!(align_of::<T>() <= HUGE_PAGE) };
        let size = len.checked_mul(size_of::<T>()).filter(|&size| size < isize::MAX as usize / 2);
        let size = size.ok_or(io::ErrorKind::OutOfMemory)?;
        let map = MmapRaw::from(MmapMut::map_anon(size + HUGE_PAGE)?);
        // Only advice: without huge pages the table works all the same.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { offset: map.as_ptr().addr().wrapping_neg() % HUGE_PAGE, map, len, element: PhantomData })
    }
}

impl<T> LargeBuffer<T> {
    /// The element that the high bits of `hash` choose, at any length.
    #[inline(always)]
    pub fn slot(&self, hash: u64) -> &T {
        &self[((u128::from(hash) * self.len as u128) >> 64) as usize]
    }

    #[inline(always)]
    fn start(&self) -> *mut T {
        self.map.as_mut_ptr().wrapping_add(self.offset).cast()
    }
}

impl<T> Deref for LargeBuffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `zeroed` mapped room for `len` aligned elements, all zeros are a valid `T`, and we own the mapping.
        unsafe { std::slice::from_raw_parts(self.start(), self.len) }
    }
}

impl<T> DerefMut for LargeBuffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` rules out any other reference.
        unsafe { std::slice::from_raw_parts_mut(self.start(), self.len) }
    }
}

/// Bytes that this process could still use, within the machine and any container. Linux and macOS grant a mapping and
/// kill the process when it runs out, so the question must be asked first.
#[cfg(unix)]
pub fn available_bytes() -> Option<u64> {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

    let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, ProcessRefreshKind::nothing());
    let groups = [system.process(own).and_then(sysinfo::Process::cgroup_limits), system.cgroup_limits()];
    // A control group's free memory leaves out cached files, which would make way.
    let in_groups = groups.into_iter().flatten().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    in_groups.chain((system.total_memory() > 0).then(|| system.available_memory())).min()
}

/// Windows itself refuses a mapping that it cannot back.
#[cfg(not(unix))]
pub fn available_bytes() -> Option<u64> {
    None
}

/// Starts to load `value` into the cache.
#[inline(always)]
#[allow(clippy::not_unsafe_ptr_arg_deref)]
pub fn prefetch<T>(value: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has this instruction, and it has no effect that the program can see.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(value.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

/// Starts to load `count` of `values`, from `first` on. It does no harm to ask for more than there are.
#[inline(always)]
pub fn prefetch_run<T>(values: &[T], first: usize, count: usize) {
    for offset in (0..count * size_of::<T>()).step_by(CACHE_LINE) {
        prefetch(values.as_ptr().wrapping_add(first).wrapping_byte_add(offset));
    }
}
