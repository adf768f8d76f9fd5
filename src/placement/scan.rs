//! Looking at bytes sixteen at a time. Keys are so short that a general search spends longer starting than searching.

use wide::u8x16;

/// One bit for each of sixteen bytes, set where it is `wanted`.
#[inline(always)]
fn matches(block: [u8; 16], wanted: u8) -> u32 {
    u8x16::from(block).simd_eq(u8x16::splat(wanted)).to_bitmask()
}

/// A text of 8 to 16 bytes, padded in front with zeros.
#[inline(always)]
pub fn padded(bytes: &[u8]) -> Option<[u8; 16]> {
    let (first, last) = bytes.first_chunk().zip(bytes.last_chunk()).filter(|_| bytes.len() <= 16)?;
    let low = u64::from_le_bytes(*first).checked_shl(128 - 8 * bytes.len() as u32).unwrap_or(0);
    Some((u128::from(u64::from_le_bytes(*last)) << 64 | u128::from(low)).to_le_bytes())
}

/// Calls `each` with a text in blocks, the first padded in front with zeros. Returns false for one of under 8 bytes.
#[inline(always)]
pub fn padded_blocks(bytes: &[u8], mut each: impl FnMut(&[u8; 16])) -> bool {
    let Some(first) = bytes.first_chunk().copied().map(u64::from_le_bytes) else { return false };
    let (head, rest) = bytes.split_at((bytes.len() - 1) % 16 + 1);
    let (low, high) = match head.last_chunk().filter(|_| head.len() > 8) {
        Some(last) => (first << (128 - 8 * head.len()), u64::from_le_bytes(*last)),
        None => (0, first << (64 - 8 * head.len())),
    };
    each(&(u128::from(high) << 64 | u128::from(low)).to_le_bytes());
    rest.as_chunks::<16>().0.iter().for_each(each);
    true
}

/// The position of the first `wanted`.
#[inline(always)]
pub fn find(bytes: &[u8], wanted: u8) -> Option<usize> {
    let has = |word: &[u8; 8]| {
        let differing = u64::from_le_bytes(*word) ^ u64::from_le_bytes([wanted; 8]);
        differing.wrapping_sub(u64::MAX / 255) & !differing & (u64::MAX / 255 * 128) != 0
    };
    // Three overlapping words cover any text of 8 to 24 bytes, with no branch on its length.
    let middle = bytes.get((bytes.len() / 2).wrapping_sub(4)..).and_then(<[u8]>::first_chunk);
    let might_have = match (bytes.first_chunk(), middle, bytes.last_chunk()) {
        (Some(head), Some(middle), Some(tail)) if bytes.len() <= 24 => has(head) | has(middle) | has(tail),
        _ => true,
    };
    if might_have { memchr::memchr(wanted, bytes) } else { None }
}

/// Calls `each` with batches of the lines of a text, without a byte order mark or line ends. A final line end starts no
/// line.
pub fn line_batches<'a>(text: &'a [u8], each: &mut dyn FnMut(&[&'a [u8]])) {
    const STRETCH: usize = 4_096;
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let (mut ends, mut lines, mut start) = (vec![0u16; STRETCH + 8], Vec::new(), 0);
    let trimmed = |line: &'a [u8]| line.strip_suffix(b"\r").unwrap_or(line);
    for (stretch, base) in text.chunks(STRETCH).zip((0..).step_by(STRETCH)) {
        let (blocks, rest) = stretch.as_chunks::<64>();
        let mut last = [0; 64];
        last[..rest.len()].copy_from_slice(rest);
        let mut count = 0;
        for (block, offset) in blocks.iter().chain((!rest.is_empty()).then_some(&last)).zip((0u16..).step_by(64)) {
            let quarters = block.as_chunks::<16>().0;
            let mut bits =
                (0..4).fold(0, |bits, quarter| bits | u64::from(matches(quarters[quarter], b'\n')) << (16 * quarter));
            // Eight at a time whether or not there are so many, since a loop's end is a branch that can't be predicted.
            let mut at = count;
            count += bits.count_ones() as usize;
            while let Some(eight) = ends[at..].first_chunk_mut::<8>().filter(|_| at < count) {
                for end in eight {
                    *end = offset + bits.trailing_zeros() as u16;
                    bits &= bits.wrapping_sub(1);
                }
                at += 8;
            }
        }
        lines.clear();
        lines.extend(
            ends[..count]
                .iter()
                .map(|&end| base + usize::from(end))
                .map(|end| trimmed(&text[std::mem::replace(&mut start, end + 1)..end])),
        );
        each(&lines);
    }
    if start < text.len() {
        each(&[trimmed(&text[start..])]);
    }
}
