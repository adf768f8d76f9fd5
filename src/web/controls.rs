//! Which controls a figure shows.

use crate::error::{Result, fail};
use crate::json::Field;

#[derive(Clone, Copy, PartialEq)]
pub enum Control {
    Add,
    Remove,
    Undo,
    Replay,
    Open,
    Data,
    /// The last of the default controls, which are all that the lean build has.
    Zoom,
    Algorithm,
    Keys,
    Vnodes,
    Trace,
    Timeline,
    Baseline,
    Settings,
    Help,
    /// The playground's own navigation.
    Full,
}

const NAMES: [&str; 17] = [
    "add",
    "remove",
    "undo",
    "replay",
    "open",
    "data",
    "zoom",
    "algorithm",
    "keys",
    "vnodes",
    "trace",
    "timeline",
    "baseline",
    "settings",
    "help",
    "full",
    "none",
];

const NONE: usize = NAMES.len() - 1;

#[derive(Clone, Copy, PartialEq)]
pub struct Controls(u32);

impl Default for Controls {
    fn default() -> Controls {
        Controls((1 << (Control::Zoom as u32 + 1)) - 1)
    }
}

impl Controls {
    pub fn parse(list: &str) -> Result<Controls> {
        let mut bits = 0;
        for name in list.split([',', ' ']).filter(|name| !name.is_empty()) {
            bits |= 1 << Field { name: "each of the controls", value: &name.into() }.choice(&NAMES)?;
        }
        if bits & !Controls::default().0 & !(1 << NONE) != 0 {
            crate::only_in_full!();
        }
        // The element and its styles know the playground by this exact word.
        if Controls(bits).has(Control::Full) && list != "full" {
            fail!("full is every control, and stands alone: write controls=\"full\"");
        }
        // In the playground, tabs and the timeline do these three jobs.
        let replaced = [Control::Open, Control::Replay, Control::Algorithm]
            .iter()
            .fold(0, |all, &control| all | 1 << control as u32);
        Ok(Controls(if Controls(bits).has(Control::Full) { !replaced } else { bits }))
    }

    #[inline(always)]
    pub fn has(self, control: Control) -> bool {
        (crate::FULL || control as u32 <= Control::Zoom as u32) && self.0 & 1 << control as u32 != 0
    }
}
