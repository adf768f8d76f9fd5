//! The algorithms: given servers, which one owns a key. Nothing here knows of scenarios, steps or pictures.

mod algorithms;
mod batch;
pub mod buckets;
pub mod hash;
mod lookup;
pub mod mixer;
mod rule;
pub mod scan;
mod server;
mod shortcut;
pub mod spans;
pub mod systems;

macro_rules! modules {
    ($($title:ident => $file:ident::$type:ident,)*) => { $(pub mod $file;)* };
}

every_algorithm!(modules);

pub(crate) use algorithms::every_algorithm;
pub use hash::Hash;
pub use lookup::{Cost, Kept, Lookup, Setup, Traits};
pub use rule::{Algorithm, Rule};
pub use server::{BySeat, NOBODY, Seat, Server, by_name, letter_name, weight_shares};
