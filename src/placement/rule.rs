//! An algorithm by name, and one that is set up for some servers. Both are made from the list in `algorithms.rs`.

use super::{Lookup, Seat, Setup, Traits, every_algorithm};
use crate::pace::{Pace, apart};
use std::rc::Rc;

macro_rules! enums {
    ($($title:ident => $file:ident::$type:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Algorithm {
            $($title,)*
        }

        impl Algorithm {
            pub const ALL: [Algorithm; [$(Algorithm::$title),*].len()] = [$(Algorithm::$title),*];

            /// As a scenario spells it.
            pub fn name(self) -> &'static str {
                [$(stringify!($file)),*][self as usize]
            }

            pub fn title(self) -> &'static str {
                [$(stringify!($title)),*][self as usize]
            }

            pub fn traits(self) -> &'static Traits {
                [$(&super::$file::TRAITS),*][self as usize]
            }
        }

        pub enum Rule {
            $($title(Rc<super::$file::$type>),)*
        }

        impl Rule {
            pub async fn new(algorithm: Algorithm, setup: &Setup<'_>, pace: &Pace) -> Rule {
                match algorithm {
                    $(Algorithm::$title if const { super::$file::TRAITS.is_built() } => {
                        Rule::$title(apart(super::$file::build(setup, pace)).await)
                    })*
                    _ => unreachable!(),
                }
            }
        }

        impl std::ops::Deref for Rule {
            type Target = dyn Lookup;

            #[inline(always)]
            fn deref(&self) -> &Self::Target {
                match self {
                    $(Rule::$title(rule) if const { super::$file::TRAITS.is_built() } => &**rule,)*
                    _ => unreachable!(),
                }
            }
        }
    };
}

every_algorithm!(enums);

impl Rule {
    /// [`Lookup::owner`], with no dynamic call for the two algorithms to whose time it would add a quarter.
    #[inline(always)]
    pub fn quick_owner(&self, key: &[u8]) -> Seat {
        // Inlined, the other algorithms would turn the two tests below into a jump through a table.
        #[inline(never)]
        fn any_owner(rule: &Rule, key: &[u8]) -> Seat {
            rule.owner(key)
        }
        match self {
            Rule::Ring(ring) => ring.owner(key),
            Rule::Slots(table) => table.owner(key),
            _ => any_owner(self, key),
        }
    }
}
