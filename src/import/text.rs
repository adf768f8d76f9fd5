//! A file's bytes as text: UTF-8, or UTF-16 with a byte order mark.

use crate::error::{Result, fail};
use crate::pace::{Pace, finish};
use encoding_rs::DecoderResult;

pub fn decode(bytes: &[u8]) -> Result<String> {
    finish(decode_pieces(bytes.chunks(1 << 18).map(<[u8]>::to_vec), bytes.len(), &Pace::default()))
}

/// [`decode`] as a long job, for `size` bytes that come in pieces, none of them empty.
pub async fn decode_pieces(pieces: impl Iterator<Item = Vec<u8>>, size: usize, pace: &Pace) -> Result<String> {
    let (mut decoder, mut text) = (encoding_rs::UTF_8.new_decoder(), String::with_capacity(size));
    for piece in pieces.chain([Vec::new()]) {
        let mut decoded = String::with_capacity(decoder.max_utf8_buffer_length(piece.len()).unwrap_or(0));
        let (result, _) = decoder.decode_to_string_without_replacement(&piece, &mut decoded, piece.is_empty());
        text.push_str(&decoded);
        if result != DecoderResult::InputEmpty {
            let line = text.matches('\n').count() + 1;
            fail!("line {line} is not valid {} text; save the file as UTF-8", decoder.encoding().name());
        }
        pace.tell("Reading the file", text.len(), size);
        pace.spend(piece.len() / 4).await;
    }
    Ok(text)
}
