//! Everything that is worked out once for the state on show, so that frames only draw.

use crate::pace::{Pace, apart};
use crate::scene::cast::Cast;
use crate::scene::data::{self, Table};
use crate::scene::headline::Headline;
use crate::scene::notices;
use crate::scene::views::Workings;
use crate::simulation::fields::Fields;
use crate::simulation::look::Look;
use crate::simulation::step::Action;
use crate::{Report, Result, Scenario, Simulation};
use std::rc::Rc;

pub struct Shown {
    pub simulation: Simulation,
    pub cast: Cast,
    pub look: Look,
    pub headline: Headline,
    pub notices: Vec<String>,
    /// Of the latest change.
    pub report: Report,
    pub servers: Table,
    /// The URL fragment that opens this state, unless it is imported or too long.
    pub link: Option<String>,
    /// The same history under modulo.
    pub baseline: Option<Simulation>,
    pub workings: Rc<Workings>,
    /// What a real system's answers rest on.
    pub basis: Option<String>,
}

impl Shown {
    pub async fn open(
        scenario: Rc<Scenario>,
        earlier: Option<Rc<Shown>>,
        with_baseline: bool,
        pace: &Pace,
    ) -> Result<Shown> {
        let (look, earlier) = (scenario.look(), earlier.as_deref());
        if !look.view().is_plain() || scenario.is_lesson() {
            crate::only_in_full!();
        }
        let simulation =
            Simulation::open(scenario.clone(), Rc::default(), earlier.map(|it| &it.simulation), pace).await?;
        simulation.find_movement(pace).await;
        let mut baseline = None;
        // Modulo is a fair yardstick only for a change of servers.
        let is_comparable = simulation
            .change()
            .is_none_or(|(_, step)| !matches!(&step.action, Action::Set(fields) if fields.servers.is_none()));
        if crate::FULL && with_baseline && look.view().is_plain() && is_comparable && !simulation.after.state.refused {
            let modulo = Rc::new(Fields::under(crate::placement::Algorithm::Modulo));
            baseline = Simulation::open(scenario.clone(), modulo, earlier.and_then(|it| it.baseline.as_ref()), pace)
                .await
                .ok();
        }
        let workings = match crate::FULL {
            true => {
                apart(Workings::new(&simulation, earlier.map_or(&Workings::default(), |it| &it.workings), pace)).await?
            }
            false => Workings::default(),
        };
        let (cast, (notices, basis)) = (Cast::new(&simulation), notices::for_view(&simulation));
        Ok(Shown {
            headline: workings.headline(&simulation, &cast),
            notices,
            basis,
            report: simulation.change_report(),
            servers: data::servers(&simulation, 0),
            link: scenario.to_link(),
            simulation,
            cast,
            look,
            baseline,
            workings: workings.into(),
        })
    }

    pub fn scenario(&self) -> &Rc<Scenario> {
        self.simulation.scenario()
    }
}
