//! Captions, with their placeholders filled from a simulation.

use super::Simulation;
use super::measure::{Measure, Reading};

/// A stretch of a caption.
#[derive(Clone, Debug, PartialEq)]
pub enum Piece<'a> {
    Words(&'a str),
    /// Nothing, if the figure is undefined in this state.
    Figure(Option<Reading>),
}

impl Piece<'_> {
    pub fn text(&self) -> String {
        match self {
            Piece::Words(words) => (*words).into(),
            Piece::Figure(reading) => reading.as_ref().map_or("–".into(), Reading::text),
        }
    }
}

/// Fills the `{placeholders}` of a caption. Braces around anything else, such as a hash tag, stay as they are.
pub fn fill<'a>(caption: &'a str, simulation: &Simulation) -> Vec<Piece<'a>> {
    let (mut pieces, mut opens, mut written) = (Vec::new(), Vec::new(), 0);
    for (index, byte) in caption.bytes().enumerate() {
        match byte {
            b'{' => opens.push(index),
            // A placeholder's key may hold a hash tag, so only an outermost pair counts.
            b'}' if opens.len() > 1 => _ = opens.pop(),
            b'}' => {
                if let Some((open, measure)) =
                    opens.pop().and_then(|open| Some((open, Measure::parse(&caption[open + 1..index])?)))
                {
                    pieces.extend([Piece::Words(&caption[written..open]), Piece::Figure(measure.read(simulation))]);
                    written = index + 1;
                }
            }
            _ => {}
        }
    }
    pieces.push(Piece::Words(&caption[written..]));
    pieces
}
