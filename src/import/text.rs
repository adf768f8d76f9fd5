//! A file's bytes as text: UTF-8, or UTF-16 with a byte order mark.

use crate::error::{Result, fail};
use crate::pace::{Pace, finish};
use encoding_rs::DecoderResult;

pub fn decode(bytes: &[u8]) -> Result<String> {
    finish(decode_pieces([Ok(bytes.to_vec())].into_iter(), bytes.len(), &Pace::default()))
}

/// [`decode`] as a long job, for `size` bytes that come in pieces.
pub async fn decode_pieces(pieces: impl Iterator<Item = Result<Vec<u8>>>, size: usize, pace: &Pace) -> Result<String> {
    let (mut decoder, mut text) = (encoding_rs::UTF_8.new_decoder(), String::with_capacity(size));
    for piece in pieces.chain([Ok(Vec::new())]) {
        let piece = piece?;
        let mut decoded = String::with_capacity(decoder.max_utf8_buffer_length(piece.len()).unwrap_or(0));
        let is_last = piece.is_empty();
        let (result, _) = decoder.decode_to_string_without_replacement(&piece, &mut decoded, is_last);
        text.push_str(&decoded);
        if result != DecoderResult::InputEmpty {
            let line = text.matches('\n').count() + 1;
            fail!("line {line} is not valid {} text; save the file as UTF-8", decoder.encoding().name());
        }
        if is_last {
            break;
        }
        pace.tell("Reading the file", text.len(), size);
        pace.spend(piece.len() / 4).await;
    }
    Ok(text)
}
