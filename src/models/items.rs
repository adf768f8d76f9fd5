//! Fetching one user with their addresses and orders, under four ways of laying the data out.

use super::MIB;
use super::capacity::dynamodb_read_units;
use super::mongodb::DOCUMENT_BYTES;
use super::settings::{CONSISTENT_READS, DESIGN, Model, ORDERS};
use crate::words::counted;

/// The most that one Query returns.
const PAGE_BYTES: f64 = MIB;
/// The most orders that are listed one by one.
const MOST_LISTED: usize = 4;

/// Items that lie together, and that one request fetches.
pub struct Group {
    /// What is placed: the table or collection, and the key within it.
    pub table: &'static str,
    pub key: &'static str,
    /// In the order in which they are stored.
    pub items: Vec<String>,
    pub request: &'static str,
    pub bytes: f64,
    /// How many times the request is made, since a Query returns a page at a time.
    pub trips: usize,
}

pub struct Fetch {
    pub groups: Vec<Group>,
    pub round_trips: usize,
    /// DynamoDB's read units.
    pub read_units: Option<f64>,
    /// The size of the one document, as a fraction of MongoDB's limit.
    pub document: Option<f64>,
}

/// Every item or subdocument takes `item_bytes`.
pub fn fetch(model: &Model, item_bytes: f64) -> Fetch {
    let (design, count) = (model.text(&DESIGN), model.number(&ORDERS) as usize);
    let orders = |name: &dyn Fn(usize) -> String| {
        let more =
            (count > MOST_LISTED).then(|| format!("… and {}", counted((count - MOST_LISTED) as u64, "more order")));
        (1..=count.min(MOST_LISTED)).map(name).chain(more).collect::<Vec<String>>()
    };
    let is_dynamodb = design.contains("table");
    let group = |table, key, items: Vec<String>, request, count: usize| {
        let bytes = count as f64 * item_bytes;
        Group {
            table,
            key,
            items,
            request,
            bytes,
            trips: if is_dynamodb { (bytes / PAGE_BYTES).ceil().max(1.0) as usize } else { 1 },
        }
    };
    let dated = |day: usize| format!("2023-10-{day:02}");
    let groups = match design {
        "single-table" => {
            let items = ["ADDRESS#home".into(), "METADATA".into()]
                .into_iter()
                .chain(orders(&|day| format!("ORDER#{}", dated(day))));
            vec![group("App", "USER#123", items.collect(), "Query", count + 2)]
        }
        "embedded" => {
            let items = ["name, email".into(), "address: {…}".into()]
                .into_iter()
                .chain(orders(&|day| format!("orders[{}]: {}", day - 1, dated(day))));
            vec![group("users", "123", items.collect(), "findOne", count + 2)]
        }
        _ => {
            let (tables, one, many) = if design == "referenced" {
                (["users", "addresses", "orders"], "findOne", "find")
            } else {
                (["Users", "Addresses", "Orders"], "GetItem", "Query")
            };
            vec![
                group(tables[0], "123", vec!["name, email".into()], one, 1),
                group(tables[1], "123", vec!["home".into()], many, 1),
                group(tables[2], "123", orders(&dated), many, count),
            ]
        }
    };
    Fetch {
        round_trips: groups.iter().map(|group| group.trips).sum(),
        // A Query rounds its total once, not each item.
        read_units: is_dynamodb
            .then(|| groups.iter().map(|group| dynamodb_read_units(group.bytes, model.flag(&CONSISTENT_READS))).sum()),
        document: (design == "embedded").then(|| groups[0].bytes / DOCUMENT_BYTES),
        groups,
    }
}
