//! The browser: the only layer that knows of web-sys, Yew, clocks and input.

#[cfg(feature = "full")]
mod api;
mod canvas;
mod components;
mod controls;
mod edits;
mod figure;
mod given;
mod handle;
mod held;
mod host;
mod hurry;
mod job;
mod kept;
mod lesson;
mod pictures;
mod playback;
mod requests;
mod shown;
