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
    Some(joined(low, u64::from_le_bytes(*last)))
}

/// Calls `each` with a text in blocks, the first padded in front with zeros. Returns false for one of under 8 bytes.
#[inline(always)]
pub fn padded_blocks(bytes: &[u8], mut each: impl FnMut(&[u8; 16])) -> bool {
    let Some(first) = bytes.first_chunk().copied().map(u64::from_le_bytes) else { return false };
    let (head, rest) = bytes.split_at((bytes.len() - 1) % 16 + 1);
    // A call in each arm lets the compiler leave out the work on eight bytes that are known to be zeros.
    match head.last_chunk().filter(|_| head.len() > 8) {
        Some(last) => each(&joined(first << (128 - 8 * head.len()), u64::from_le_bytes(*last))),
        None => each(&joined(0, first << (64 - 8 * head.len()))),
    }
    rest.as_chunks::<16>().0.iter().for_each(each);
    true
}

/// The position of the first `wanted` at or after `start`.
#[inline(always)]
pub fn find_from(bytes: &[u8], start: usize, wanted: u8) -> Option<usize> {
    #[inline(never)]
    fn search(bytes: &[u8], start: usize, wanted: u8) -> Option<usize> {
        memchr::memchr(wanted, &bytes[start..]).map(|at| start + at)
    }
    // Two overlapping pieces cover a text of 8 to 32 bytes.
    let places = match bytes.len() {
        length @ 8..=16 if crate::FULL => {
            let [head, tail] = [bytes.first_chunk()?, bytes.last_chunk()?].map(|word| u64::from_le_bytes(*word));
            let both = matches(joined(head, tail), wanted);
            both & 0xff | both >> 8 << (length - 8)
        }
        length @ 17..=32 if crate::FULL => {
            matches(*bytes.first_chunk()?, wanted) | matches(*bytes.last_chunk()?, wanted) << (length - 16)
        }
        _ => return search(bytes, start, wanted),
    };
    let ahead = u64::from(places) >> start;
    (ahead != 0).then(|| start + ahead.trailing_zeros() as usize)
}

#[inline(always)]
fn joined(low: u64, high: u64) -> [u8; 16] {
    (u128::from(high) << 64 | u128::from(low)).to_le_bytes()
}

/// The lines of a text, without a byte order mark or line ends. A final line end starts no line.
pub struct Lines<'a> {
    /// From the start of the next line.
    rest: &'a [u8],
    /// How much of that is known to have no line end.
    searched: usize,
    ends: Box<[u16; STRETCH + 8]>,
    batch: Vec<&'a [u8]>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Lines<'a> {
        let rest = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        Lines { rest, searched: 0, ends: Box::new([0; _]), batch: Vec::new() }
    }

    /// The next few lines. In the midst of a very long one, there are none.
    pub fn next_batch(&mut self) -> Option<&[&'a [u8]]> {
        let stretch = &self.rest[self.searched..self.rest.len().min(self.searched + STRETCH)];
        if stretch.is_empty() {
            let last = Some(std::mem::take(&mut self.rest)).filter(|last| !last.is_empty())?;
            (self.batch, self.searched) = (vec![trimmed(last)], 0);
        } else {
            let taken = cut_lines(self.rest, self.searched, line_ends(stretch, &mut self.ends), &mut self.batch);
            (self.rest, self.searched) = (&self.rest[taken..], self.searched + stretch.len() - taken);
        }
        Some(&self.batch)
    }
}

/// Lines are found this many bytes at a time.
const STRETCH: usize = 4_096;

// The next two are kept apart, since V8 runs a small loop much faster when it has the registers to itself.

#[inline(never)]
fn line_ends<'a>(stretch: &[u8], ends: &'a mut [u16; STRETCH + 8]) -> &'a [u16] {
    let (blocks, rest) = stretch.as_chunks::<64>();
    let mut count = 0;
    for (block, offset) in blocks.iter().zip((0u16..).step_by(64)) {
        let quarters = block.as_chunks::<16>().0;
        let mut bits =
            (0..4).fold(0, |bits, quarter| bits | u64::from(matches(quarters[quarter], b'\n')) << (16 * quarter));
        // Six at a time whether or not there are so many, since a loop's end is a branch that can't be predicted.
        let mut at = count;
        count += bits.count_ones() as usize;
        loop {
            for end in &mut ends[at % STRETCH..][..6] {
                *end = offset + bits.trailing_zeros() as u16;
                bits &= bits.wrapping_sub(1);
            }
            at += 6;
            if at >= count {
                break;
            }
        }
    }
    for at in memchr::memchr_iter(b'\n', rest) {
        ends[count] = (stretch.len() - rest.len() + at) as u16;
        count += 1;
    }
    &ends[..count]
}

/// Makes `lines` those of `text` that end at `ends`, which count from `base`. Returns where the next line starts.
#[inline(never)]
fn cut_lines<'a>(text: &'a [u8], base: usize, ends: &[u16], lines: &mut Vec<&'a [u8]>) -> usize {
    let mut start = 0;
    lines.resize(ends.len(), &[]);
    for (line, &end) in lines.iter_mut().zip(ends) {
        let end = base + usize::from(end);
        *line = trimmed(&text[start..end]);
        start = end + 1;
    }
    start
}

#[inline(always)]
fn trimmed(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\r").unwrap_or(line)
}
