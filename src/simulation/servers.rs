//! Servers as a scenario writes them.

use super::limits;
use crate::error::{Result, fail};
use crate::json::{Field, Object};
use crate::placement::{Server, by_name, letter_name, slots::SlotSet};
use crate::words::quoted;
use serde_json::Value;
use std::rc::Rc;

/// A server's name, and whichever of its other fields were given.
#[derive(Clone, Debug)]
pub struct ServerFields {
    pub name: Rc<str>,
    pub weight: Option<f64>,
    pub down: Option<bool>,
    pub replicas: Option<u32>,
    pub slots: Option<SlotSet>,
    pub tokens: Option<Rc<[Box<str>]>>,
}

impl ServerFields {
    pub(crate) fn read(field: Field) -> Result<ServerFields> {
        let object = field.object(&["name", "weight", "down", "replicas", "slots", "tokens"])?;
        let name = read_name(object.need("name")?)?;
        Self::read_rest(name.clone(), object).map_err(|error| error.within(&format!("server {}", quoted(&name))))
    }

    fn read_rest(name: Rc<str>, object: Object) -> Result<ServerFields> {
        Ok(ServerFields {
            name,
            weight: object.read("weight", Field::amount)?,
            down: object.read("down", Field::flag)?,
            replicas: object.read("replicas", read_replicas)?,
            slots: object.read("slots", |slots| {
                crate::only_in_full!();
                SlotSet::parse(slots.text()?)
            })?,
            tokens: object.read("tokens", |tokens| {
                crate::only_in_full!();
                tokens.list()?.map(read_token).collect()
            })?,
        })
    }

    pub fn gives_only_down(&self) -> bool {
        matches!(self, ServerFields { weight: None, replicas: None, slots: None, tokens: None, .. })
    }

    pub fn write_to(&self, server: &mut Server) {
        server.weight = self.weight.unwrap_or(server.weight);
        server.down = self.down.unwrap_or(server.down);
        server.replicas = self.replicas.or(server.replicas);
        server.slots = self.slots.clone().or(server.slots.take());
        server.tokens = self.tokens.clone().or(server.tokens.take());
    }
}

fn read_token(field: Field) -> Result<Box<str>> {
    let token = field.value.as_str().filter(|text| text.parse::<i64>().is_ok() || text.parse::<u128>().is_ok());
    token.map(Into::into).ok_or_else(|| field.wrong("whole numbers written as text, like \"-42\""))
}

pub(crate) fn read_replicas(field: Field) -> Result<u32> {
    field.count(0, limits::SERVERS).map(|count| count as u32)
}

pub(crate) fn read_name(field: Field) -> Result<Rc<str>> {
    match field.value.as_str() {
        None => Err(field.wrong("a server's name")),
        Some("") => fail!("a server's name can't be empty"),
        Some(name) if name.len() > limits::NAME_BYTES => {
            fail!("the name {} has {} bytes, past the limit of {}", quoted(name), name.len(), limits::NAME_BYTES)
        }
        Some(name) => Ok(name.into()),
    }
}

pub(crate) fn read_server(field: Field) -> Result<Server> {
    let field = Field { name: "a server", ..field };
    match field.value {
        Value::String(_) => Ok(Server::named(&read_name(field)?)),
        Value::Object(_) => {
            let fields = ServerFields::read(field)?;
            let mut server = Server::named(&fields.name);
            fields.write_to(&mut server);
            Ok(server)
        }
        _ => Err(field.wrong("a name or {name, weight, ...}")),
    }
}

pub fn lettered(count: usize) -> Rc<[Server]> {
    (0..count).map(|index| Server::named(&letter_name(index))).collect()
}

pub(crate) fn read_servers(field: Field) -> Result<Rc<[Server]>> {
    if field.value.is_number() {
        return Ok(lettered(field.count(0, limits::SERVERS)?));
    }
    let items = field.list().map_err(|_| field.wrong("a count or a list"))?;
    limits::check(items.len() as u64, limits::SERVERS, "servers")?;
    let servers = items.map(read_server).collect::<Result<Vec<Server>>>()?;
    let name = |index: u32| &servers[index as usize].name;
    let order = by_name(&servers);
    if let Some(&[twin, _]) = order.array_windows().find(|&&[a, b]| name(a) == name(b)) {
        fail!("two servers are named {}", quoted(name(twin)));
    }
    Ok(servers.into())
}
