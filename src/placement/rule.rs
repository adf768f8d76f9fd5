//! An algorithm by name, and one that is set up for some servers. Both are made from the list in `algorithms.rs`.

use super::{Lookup, NOBODY, Seat, Setup, Traits, every_algorithm};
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
    /// Appends the owner of each of a batch of keys. `hashes` is room to work in.
    pub fn owners(&self, keys: &[&[u8]], hashes: &mut Vec<u64>, owners: &mut Vec<Seat>) {
        match self {
            Rule::Rendezvous(rule) => owners.extend(rule.winners(keys)),
            _ if self.by_hash() => {
                hashes.clear();
                self.hash().of_each(keys, hashes);
                let done = owners.len();
                owners.resize(done + keys.len(), NOBODY);
                self.at_each(hashes, &mut owners[done..]);
            }
            _ => owners.extend(keys.iter().map(|key| self.owner(key))),
        }
    }
}
