//! Everything that leaves the program: pixels, SVG, CSV, snippets of HTML and a shell script.

pub mod csv;
pub mod plan;
pub mod raster;
pub mod snippets;
pub mod svg;

pub const SANS: &str = "system-ui, -apple-system, 'Segoe UI', Roboto, Inter, Helvetica, Arial, sans-serif";
pub const MONO: &str = "ui-monospace, SFMono-Regular, Menlo, Consolas, 'JetBrains Mono', 'Liberation Mono', monospace";

/// The dash and gap of a dashed stroke.
pub const DASH: [f32; 2] = [3.0, 3.0];

/// How far below a text's middle line its baseline lies, in ems. Browsers disagree about where "middle" is.
pub const BASELINE: f32 = 0.35;
