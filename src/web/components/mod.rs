//! What a figure looks like. Each file adds one part of the page to [`Figure`](super::figure::Figure).

mod author;
pub mod cluster;
mod compare;
mod course;
mod data;
mod headline;
mod help;
pub mod import;
pub mod key_table;
mod labs;
mod lesson;
mod models;
pub mod moves;
pub mod navigation;
mod page;
mod servers;
mod settings;
mod share;
mod sheet;
mod stage;
pub mod study;
mod timeline;
mod toolbar;
mod trace;
mod widgets;

pub use sheet::Sheet;
