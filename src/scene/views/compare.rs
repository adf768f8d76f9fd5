//! Compare: two to four panels on the same keys, servers and timeline, and a scoreboard for every algorithm.

use crate::error::Result;
use crate::pace::Pace;
use crate::placement::{Algorithm, Cost};
use crate::scene::cast::Cast;
use crate::scene::data::Table;
use crate::scene::headline::Headline;
use crate::scene::step_words::event;
use crate::scene::{Frame, Rect, Scene, bins, notices, rules};
use crate::simulation::fields::Fields;
use crate::simulation::look::View;
use crate::simulation::study::Study;
use crate::simulation::{Report, Simulation};
use crate::words::{counted, fixed, grouped, percent, times};
use std::rc::Rc;

#[derive(Clone)]
pub struct Panel {
    pub simulation: Simulation,
    pub cast: Rc<Cast>,
    /// Of the latest change.
    pub report: Rc<Report>,
    pub title: String,
    /// What moved, and the balance.
    pub result: String,
    pub notices: Vec<String>,
    pub basis: Option<String>,
    /// The most keys in any bin of any panel.
    fullest: u32,
}

/// The fields of each panel on show.
pub fn fields(main: &Simulation) -> Vec<Fields> {
    let look = main.scenario().look();
    let usual = [Algorithm::Modulo, Algorithm::Ring, Algorithm::Rendezvous].map(Fields::under);
    look.panels.as_deref().unwrap_or(&usual[..if look.view() == View::Cache { 2 } else { 3 }]).to_vec()
}

pub async fn open(main: &Simulation, earlier: &[Panel], pace: &Pace) -> Result<Vec<Panel>> {
    let mut panels = Vec::new();
    for (index, fields) in fields(main).into_iter().enumerate() {
        let earlier = earlier.get(index).map_or(main, |panel| &panel.simulation);
        let simulation = Simulation::open(main.scenario().clone(), Rc::new(fields), Some(earlier), pace).await;
        let simulation = simulation.map_err(|error| error.within(&format!("panel {}", index + 1)))?;
        simulation.find_movement(pace).await;
        let (cast, notices) = (Rc::new(Cast::new(&simulation)), notices::of(&simulation.after));
        let report = Rc::new(simulation.change_report());
        panels.push(Panel {
            title: title(&simulation),
            result: result(&simulation, &report),
            report,
            basis: notices::basis(&simulation.after),
            simulation,
            cast,
            notices,
            fullest: 0,
        });
    }
    let states = panels.iter().flat_map(|panel| [&panel.simulation.before, &panel.simulation.after]);
    let fullest =
        states.flat_map(|placed| placed.members.iter().map(|it| placed.tally.counts[it.seat])).max().unwrap_or(0);
    panels.iter_mut().for_each(|panel| panel.fullest = fullest);
    Ok(panels)
}

fn title(simulation: &Simulation) -> String {
    let (settings, given) = (&simulation.after.state.settings, simulation.panel());
    let details = [
        Some(settings.title().into()),
        settings.uses("vnodes").then(|| counted(settings.vnodes.into(), "virtual node")),
        given.table_size.filter(|_| settings.uses("tableSize")).map(|size| counted(size.into(), "cell")),
        given.hash.filter(|_| settings.uses("hash")).map(|_| settings.hash().title.into()),
    ];
    details.into_iter().flatten().collect::<Vec<String>>().join(", ")
}

fn result(simulation: &Simulation, report: &Report) -> String {
    let parts = [
        simulation.change().map(|_| format!("{} moved", percent(report.share(report.moved)))),
        (report.unavailable > 0).then(|| format!("{} unavailable", percent(report.share(report.unavailable)))),
        report.imbalance.map(|ratio| format!("fullest {}", times(ratio))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

pub fn headline(panels: &[Panel]) -> Headline {
    let Some(Panel { simulation: first, report, .. }) = panels.first() else { return Headline::default() };
    let Some((_, step)) = first.change() else {
        let (keys, servers) = (counted(report.keys as u64, "key"), counted(report.servers.len() as u64, "server"));
        return Headline {
            title: format!("The same {keys} on {servers}"),
            detail: "Each panel places them by its own rule.".into(),
        };
    };
    let shares = || panels.iter().map(|panel| panel.report.share(panel.report.moved));
    let (least, most) = (percent(shares().fold(1.0, f64::min)), percent(shares().fold(0.0, f64::max)));
    let range = if least == most { least } else { format!("{least} to {most}") };
    // A server that is down keeps its share under some rules, and then the panels have no one ideal.
    let agreed = |ideal: &f64| panels.iter().all(|panel| panel.report.ideal == Some(*ideal));
    let needed = report
        .ideal
        .filter(agreed)
        .map_or(String::new(), |ideal| format!(" An even split needs {} to move.", percent(ideal)));
    Headline { title: format!("{range} of keys moved"), detail: format!("{}.{needed}", event(step)) }
}

impl Panel {
    /// This panel's part of the main frame.
    pub fn frame<'a>(&'a self, main: &Frame<'a>) -> Frame<'a> {
        let trace = main.trace.filter(|_| self.simulation.scenario().look().trace.is_some());
        Frame {
            simulation: &self.simulation,
            cast: &self.cast,
            trace,
            zoom: Default::default(),
            bin_room: self.fullest,
            ..*main
        }
    }

    pub fn draw(&self, scene: &mut Scene, main: &Frame, mut area: Rect) {
        let frame = self.frame(main);
        let rule = if area.width > area.height * 1.5 {
            area.cut_left(area.width * 0.5).inset(6.0, 0.0)
        } else {
            area.cut_top(area.height * 0.52)
        };
        rules::draw(scene, &frame, rule);
        bins::draw(scene, &frame, area, false);
    }
}

fn work(cost: Cost) -> String {
    let (steps, name) = cost.steps;
    let steps = if steps.fract() == 0.0 { counted(steps as u64, name) } else { format!("{} {name}s", fixed(steps, 1)) };
    match cost.hashes {
        0 => steps,
        1 => format!("1 hash, {steps}"),
        hashes => format!("{} hashes, {steps}", grouped(hashes as u64)),
    }
}

pub fn scoreboard(study: &Study) -> Table {
    let header =
        ["Algorithm", "Keys moved", "Fullest server", "Needless moves", "Unavailable", "Work per lookup", "Table size"];
    Table::page("Scoreboard for the last change", &header, (0, Algorithm::ALL.len()), &|index| {
        let mut row = vec![Algorithm::ALL[index].title().to_owned()];
        match study.scores.get(index).map(|score| &score.1) {
            Some(Ok(simulation)) => {
                let (report, cost) = (simulation.change_report(), simulation.after.rule.cost());
                let share = |keys: usize| percent(report.share(keys));
                row[0] = title(simulation);
                row.extend([share(report.moved), report.imbalance.map_or("–".into(), times)]);
                row.extend([simulation.movement().needless, report.unavailable].map(share));
                row.extend([work(cost), counted(cost.entries.0 as u64, cost.entries.1)]);
            }
            Some(Err(error)) => row.push(error.0.clone()),
            None => row.push("…".into()),
        }
        row.resize(header.len(), String::new());
        row
    })
}

/// For panels of managed systems: what is the same idea, and what differs.
pub fn contrast(panels: &[Panel]) -> Option<Table> {
    let row = |panel: &Panel| {
        let system = panel.simulation.after.state.settings.system?;
        let facts = match system.name {
            "valkey" | "redis" | "elasticache" => [
                "CRC-16, public",
                "Any set of 16,384 fixed slots",
                "An operator or service moves slots",
                "Stays on one primary",
            ],
            "kinesis" => [
                "MD5, public",
                "One range of 128-bit hashes",
                "Split, and merge with a neighbour",
                "Stays on one shard",
            ],
            "dynamodb" => [
                "Not public",
                "One range of (hash, sort key)",
                "Splits by itself; never merges",
                "Can split by sort key; one item can't",
            ],
            _ => return None,
        };
        Some([system.title].into_iter().chain(facts).map(String::from).collect())
    };
    let rows: Vec<Vec<String>> = panels.iter().filter_map(row).collect();
    let header = ["System", "Hash", "A shard holds", "Reshaping", "One hot partition key"];
    (rows.len() > 1).then(|| {
        Table::page(
            "The same idea (hash the key, look the hash up in a map), and what differs",
            &header,
            (0, rows.len()),
            &|index| rows[index].clone(),
        )
    })
}
