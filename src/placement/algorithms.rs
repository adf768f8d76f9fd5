//! The one list of the algorithms.

/// Calls a macro with every algorithm, in the order of the tabs. `Title => file::Type` registers:
///
/// - `placement/file.rs`, which has the `Type`, its `TRAITS` and a `build` function;
/// - `scene/rules/file.rs`, which has its `EXPLAINER`.
///
/// A scenario spells the algorithm as its files are named.
macro_rules! every_algorithm {
    ($callback:ident) => {
        $callback! {
            Modulo => modulo::Modulo,
            Ring => ring::Ring,
            Rendezvous => rendezvous::Rendezvous,
            Slots => slots::SlotTable,
            Jump => jump::Jump,
            Maglev => maglev::Maglev,
            Ranges => ranges::Ranges,
        }
    };
}

pub(crate) use every_algorithm;
