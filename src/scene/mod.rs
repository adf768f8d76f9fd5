//! Pictures and sentences: a simulation, a size and a time go in, and plain shapes and text come out.

pub mod bin_grid;
pub mod bins;
pub mod cast;
pub mod charts;
pub mod data;
pub mod export;
mod frame;
pub mod gauges;
mod geometry;
pub mod headline;
pub mod key_table;
pub mod motion;
pub mod notices;
pub mod rules;
pub mod shape;
mod slot_grid;
pub mod step_words;
mod theme;
pub mod trace;
pub mod views;

pub use frame::{Frame, Zoom};
pub use geometry::{Path, Point, Rect, Within, lerp};
pub use shape::{Align, Font, Hover, Pick, Scene, Shape, Stroke};
pub use theme::{Color, Theme};
