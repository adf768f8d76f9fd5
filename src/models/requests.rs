//! What a cluster's nodes answer, in the server's own words, and how a client follows their redirections.

use super::cluster::{Cluster, node_name};
use super::migration::{Migration, Phase};
use crate::placement::slots::{SlotTable, slot};
use crate::placement::{BySeat, NOBODY, Seat, Server};
use crate::words::clipped;
use std::collections::BTreeMap;
use std::rc::Rc;

const READ_ONLY: &str = "READONLY You can't write against a read only replica.";

/// A shard, and which of its nodes.
pub type Node = (Seat, u8);

#[derive(Clone)]
struct Entry {
    value: Rc<str>,
    /// How many losses of data came before it was written.
    era: usize,
    /// The migration in which it was written to the target.
    crossed_in: Option<u32>,
}

/// What SET has written.
#[derive(Clone, Default)]
pub struct Store(BTreeMap<Rc<str>, Entry>);

/// What a node remembers of one client.
#[derive(Clone, Copy, Default)]
pub struct Connection {
    asking: bool,
    readonly: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reply {
    pub text: String,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Served,
    Moved(Node),
    Ask(Node),
    Error,
    /// The node is down, so nothing answered.
    Silence,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hop {
    pub node: Node,
    pub asking: bool,
    pub reply: Reply,
}

/// One command, and every node that it went to.
#[derive(Clone, Debug, PartialEq)]
pub struct Exchange {
    pub command: Vec<String>,
    pub hops: Vec<Hop>,
}

/// A cluster as requests meet it.
pub struct Front<'a> {
    pub cluster: &'a Cluster,
    pub servers: &'a [Server],
    pub cluster_mode: bool,
    /// Whether the cluster as a whole refuses everything.
    pub is_down: bool,
    /// A key's place among the scenario's keys of its slot, if it is one of them.
    pub listed: &'a dyn Fn(&str) -> Option<usize>,
}

fn error(text: impl Into<String>) -> Reply {
    Reply { text: text.into(), kind: Kind::Error }
}

fn served(text: impl Into<String>) -> Reply {
    Reply { text: text.into(), kind: Kind::Served }
}

/// The keys of a command that the model knows.
pub fn keys_of(command: &[String]) -> Result<&[String], String> {
    let name = command.first().map_or(String::new(), |name| name.to_ascii_lowercase());
    match (name.as_str(), command.len()) {
        ("get", 2) | ("set", 3) => Ok(&command[1..2]),
        ("mget", 2..) => Ok(&command[1..]),
        ("asking" | "readonly", 1) => Ok(&[]),
        ("set", 4..) => Err("ERR this model's SET takes a key and a value, and no options".into()),
        ("get" | "set" | "mget" | "asking" | "readonly", _) => {
            Err(format!("ERR wrong number of arguments for '{name}' command"))
        }
        _ => Err(format!(
            "ERR unknown command '{}'; this model knows GET, SET, MGET, ASKING and READONLY",
            clipped(&name, 40)
        )),
    }
}

impl Store {
    pub fn forget(&mut self, key: &str) {
        self.0.remove(key);
    }
}

impl Front<'_> {
    pub fn name(&self, (seat, node): Node) -> String {
        node_name(self.servers.iter().find(|server| server.seat == seat).map_or("?", |server| &server.name), node)
    }

    fn primary(&self, seat: Seat) -> Node {
        (seat, self.cluster.shards[seat].primary)
    }

    /// A key's value, and whether it has crossed to the target of the migration under way.
    fn find(&self, store: &Store, key: &str) -> Option<(String, bool)> {
        let (losses, migration) = (&self.cluster.losses, self.cluster.migration);
        let survives = |era: usize| !losses[era..].iter().any(|lost| lost.contains(slot(key.as_bytes())));
        let written =
            store.0.get(key).or(self.cluster.store.0.get(key)).filter(|entry| survives(entry.era.min(losses.len())));
        let place = (self.listed)(key).filter(|_| survives(0));
        let crossed = migration.is_some_and(|it| {
            place.is_some_and(|place| place < it.crossed)
                || written.is_some_and(|entry| entry.crossed_in == Some(it.number))
        });
        let value = written.map(|entry| entry.value.to_string()).or(place.map(|_| format!("value of {key}")));
        value.map(|value| (value, crossed))
    }

    /// One node's answer to one command.
    pub fn answer(&self, store: &mut Store, connection: &mut Connection, node: Node, command: &[String]) -> Reply {
        let shard = self.cluster.shards[node.0];
        if !shard.is_up(node.1) {
            return Reply {
                text: format!("Could not connect to {}: Connection refused", self.name(node)),
                kind: Kind::Silence,
            };
        }
        let asking = std::mem::take(&mut connection.asking);
        let keys = match keys_of(command) {
            Ok(keys) => keys,
            Err(text) => return error(text),
        };
        let is = |name: &str| command[0].eq_ignore_ascii_case(name);
        if keys.is_empty() && !self.cluster_mode {
            return error("ERR This instance has cluster support disabled");
        } else if keys.is_empty() {
            *if is("asking") { &mut connection.asking } else { &mut connection.readonly } = true;
            return served("OK");
        }
        let first = slot(keys[0].as_bytes());
        let migration = self.cluster.migration.filter(|it| it.slot == first && it.phase <= Phase::Migrating);
        let at_target = migration.is_some_and(|it| it.to == node.0);
        let values: Vec<Option<String>> = keys
            .iter()
            .map(|key| {
                self.find(store, key).filter(|found| migration.is_none() || found.1 == at_target).map(|found| found.0)
            })
            .collect();
        let in_charge = node.1 == shard.primary || !is("set") && (connection.readonly || !self.cluster_mode);
        let refusal = match self.cluster_mode {
            true => self.redirection(
                node,
                (in_charge, asking),
                keys,
                &values,
                migration.filter(|_| node.1 == shard.primary || connection.readonly),
            ),
            false => (!in_charge).then(|| error(READ_ONLY)),
        };
        refusal.unwrap_or_else(|| {
            if is("set") {
                let crossed_in = migration.filter(|_| at_target).map(|it| it.number);
                store.0.insert(
                    keys[0].as_str().into(),
                    Entry { value: command[2].as_str().into(), era: self.cluster.losses.len(), crossed_in },
                );
                return served("OK");
            }
            let values = values.into_iter().map(|value| value.unwrap_or("(nil)".into())).zip(1..);
            served(
                values
                    .map(|(value, number): (String, u32)| if is("mget") { format!("{number}) {value}") } else { value })
                    .collect::<Vec<_>>()
                    .join("\n"),
            )
        })
    }

    /// Why a node in cluster mode won't serve a command, in the order in which the server checks.
    fn redirection(
        &self,
        node: Node,
        (in_charge, asking): (bool, bool),
        keys: &[String],
        values: &[Option<String>],
        migration: Option<Migration>,
    ) -> Option<Reply> {
        const TRY_AGAIN: &str = "TRYAGAIN Multiple keys request during rehashing of slot";
        let first = slot(keys[0].as_bytes());
        let owner = self.cluster.table.owners()[usize::from(first)];
        let missing = values.iter().filter(|value| value.is_none()).count();
        let send = |word: &str, seat: Seat, kind: fn(Node) -> Kind| Reply {
            text: format!("{word} {first} {}", self.name(self.primary(seat))),
            kind: kind(self.primary(seat)),
        };
        Some(match migration {
            _ if keys.iter().any(|key| slot(key.as_bytes()) != first) => {
                error("CROSSSLOT Keys in request don't hash to the same slot")
            }
            _ if owner == NOBODY => error("CLUSTERDOWN Hash slot not served"),
            _ if self.is_down => error("CLUSTERDOWN The cluster is down"),
            Some(it) if it.from == node.0 && it.phase == Phase::Migrating && missing == keys.len() => {
                send("ASK", it.to, Kind::Ask)
            }
            Some(it) if it.from == node.0 && it.phase == Phase::Migrating && missing > 0 => error(TRY_AGAIN),
            Some(it) if it.to == node.0 && asking && missing > 0 && keys.iter().any(|key| *key != keys[0]) => {
                error(TRY_AGAIN)
            }
            Some(it) if it.to == node.0 && asking => return (!in_charge).then(|| error(READ_ONLY)),
            _ if owner == node.0 && in_charge => return None,
            _ => send("MOVED", owner, Kind::Moved),
        })
    }
}

/// A cluster client. Its map of the slots goes stale until a reply corrects it.
#[derive(Clone)]
pub struct Client {
    pub table: Rc<SlotTable>,
    primaries: Rc<BySeat<u8>>,
}

impl Client {
    pub fn new(cluster: &Cluster, servers: &[Server]) -> Client {
        let mut primaries = BySeat::default();
        servers.iter().for_each(|server| primaries[server.seat] = cluster.shards[server.seat].primary);
        Client { table: cluster.table.clone(), primaries: primaries.into() }
    }

    /// The node that this client thinks has the command's first key. Failing that, any that is up.
    fn choice(&self, front: &Front, command: &[String]) -> Option<Node> {
        let seat = command.get(1).map_or(NOBODY, |key| self.table.owners()[usize::from(slot(key.as_bytes()))]);
        let known = (self.primaries[seat] < front.cluster.shards[seat].nodes).then_some((seat, self.primaries[seat]));
        known.or_else(|| any_live(front))
    }

    /// Sends a command, to `first` or else where the map says, and follows the redirections.
    pub fn send(&mut self, front: &Front, store: &mut Store, first: Option<Node>, command: &[String]) -> Exchange {
        let (mut hops, mut next) =
            (Vec::<Hop>::new(), first.or_else(|| self.choice(front, command)).map(|node| (node, false)));
        while let Some((node, asking)) = next.filter(|next| !hops.iter().any(|hop| (hop.node, hop.asking) == *next)) {
            let reply = front.answer(store, &mut Connection { asking, readonly: false }, node, command);
            // MOVED corrects the map, and so does a dead connection. ASK is good for one command only.
            if matches!(reply.kind, Kind::Moved(_) | Kind::Silence) {
                *self = Client::new(front.cluster, front.servers);
            }
            next = match reply.kind {
                Kind::Moved(to) => Some((to, false)),
                Kind::Ask(to) => Some((to, true)),
                Kind::Silence => self
                    .choice(front, command)
                    .filter(|&other| other != node)
                    .or_else(|| any_live(front))
                    .map(|to| (to, false)),
                Kind::Served | Kind::Error => None,
            };
            hops.push(Hop { node, asking, reply });
        }
        Exchange { command: command.to_vec(), hops }
    }
}

fn any_live(front: &Front) -> Option<Node> {
    front.servers.iter().find_map(|server| {
        let shard = front.cluster.shards[server.seat];
        shard.serves().then_some(shard.primary).or_else(|| shard.live_replicas().next()).map(|node| (server.seat, node))
    })
}

impl Exchange {
    /// The key that the command set, if it did.
    pub fn written_key(&self) -> Option<&str> {
        let is_served = matches!(self.hops.last()?.reply.kind, Kind::Served);
        self.command.get(1).filter(|_| is_served && self.command[0].eq_ignore_ascii_case("set")).map(String::as_str)
    }
}
