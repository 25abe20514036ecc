//! Asking for memory before it is needed, for services that loop over large pools.
//!
//! A game's other work empties the processor's cache between frames, so such a loop spends much of
//! its time waiting unless it asks a few items ahead. These are hints: they read nothing, change no
//! result, and are harmless past the end of a pool.

const CACHE_LINE: usize = 64;

/// Starts fetching the item that lies `places` on from `item` in its pool.
#[inline(always)]
pub fn ahead<T>(item: &T, places: isize) {
    fetch(std::ptr::from_ref(item).wrapping_offset(places), size_of::<T>());
}

/// As [`ahead`], for only the item's first `bytes`.
#[inline(always)]
pub fn start_ahead<T>(item: &T, places: isize, bytes: usize) {
    fetch(std::ptr::from_ref(item).wrapping_offset(places), bytes);
}

/// Starts fetching `pool[index]`.
#[inline(always)]
pub(crate) fn at<T>(pool: &[T], index: u32) {
    fetch(pool.as_ptr().wrapping_add(index as usize), size_of::<T>());
}

#[inline(always)]
fn fetch<T>(item: *const T, bytes: usize) {
    let ask =
        |offset| branches::prefetch_read_data::<u8, 0>(item.cast::<u8>().wrapping_add(offset));
    for line in 0..bytes.div_ceil(CACHE_LINE) {
        ask(line * CACHE_LINE);
    }
    // It may begin late in one line and end early in another.
    if bytes > 0 && (bytes - 1) % CACHE_LINE >= align_of::<T>() {
        ask(bytes - 1);
    }
}
