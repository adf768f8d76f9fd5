//! Running a hash over many keys. Hashes take another path past 16 bytes, and a processor can't predict a mix, so the
//! short keys of each batch go first.

const BATCH: usize = 256;

/// Appends `work` of each key, in the keys' order.
#[inline(always)]
pub fn map<T: Copy + Default>(keys: &[&[u8]], results: &mut Vec<T>, work: impl Fn(&[u8]) -> T) {
    // Natively, the sorting costs more than the branches that it spares.
    if !crate::FULL || cfg!(not(target_arch = "wasm32")) {
        return results.extend(keys.iter().map(|key| work(key)));
    }
    let (mut order, mut batch) = ([0; BATCH], [T::default(); BATCH]);
    for keys in keys.chunks(BATCH) {
        fill(&mut batch, keys, short_first(keys, &mut order), &work);
        results.extend_from_slice(&batch[..keys.len()]);
    }
}

// These two are kept apart, since V8 runs a small loop much faster when it has the registers to itself.

#[inline(never)]
fn short_first<'a>(keys: &[&[u8]], order: &'a mut [u8; BATCH]) -> &'a [u8] {
    let mut short = 0;
    for (index, key) in keys.iter().enumerate() {
        // Written at both ends of the gap, to spare a branch.
        (order[short % BATCH], order[(keys.len() - 1 - index + short) % BATCH]) = (index as u8, index as u8);
        short += usize::from(key.len() <= 16);
    }
    &order[..keys.len()]
}

#[inline(never)]
fn fill<T>(results: &mut [T; BATCH], keys: &[&[u8]], order: &[u8], work: &impl Fn(&[u8]) -> T) {
    for &index in order {
        results[usize::from(index)] = work(keys[usize::from(index)]);
    }
}
