//! The browser: the only layer that knows of web-sys, Yew, clocks and input.

#[cfg(feature = "full")]
mod api;
mod canvas;
mod components;
mod controls;
mod edits;
mod figure;
mod handle;
mod host;
mod job;
mod lesson;
mod pictures;
mod playback;
#[cfg(feature = "full")]
mod rehearsal;
mod requests;
mod shown;

use crate::Result;
use crate::simulation::key_list::KeyList;
use std::rc::Rc;

/// Reads the lists of keys that JavaScript passed as bytes beside some JSON.
fn attached(attachments: &[js_sys::Uint8Array]) -> Result<Vec<Rc<KeyList>>> {
    let read = |bytes: &js_sys::Uint8Array| {
        crate::only_in_full!();
        // Twice the limit leaves room for line ends, and refuses the hopeless before it is copied.
        crate::simulation::limits::check_key_bytes(u64::from(bytes.length()) / 2)?;
        KeyList::from_lines(&bytes.to_vec()).map(Rc::new)
    };
    attachments.iter().map(read).collect()
}
