//! A part of the page that a render can leave as it is.

use std::cell::Cell;
use yew::prelude::*;

/// Shows `part`, or else what it last showed. Sharing an `Html` between renders would do too, but is slower to apply.
pub fn held(part: Option<Html>) -> Html {
    html! { <Held part={Cell::new(part)} /> }
}

#[derive(Properties)]
struct Next {
    part: Cell<Option<Html>>,
}

impl PartialEq for Next {
    fn eq(&self, _: &Next) -> bool {
        false
    }
}

/// Has the part that is yet to be rendered.
struct Held(Cell<Option<Html>>);

impl Component for Held {
    type Message = ();
    type Properties = Next;

    fn create(context: &Context<Self>) -> Held {
        Held(Cell::new(context.props().part.take()))
    }

    fn changed(&mut self, context: &Context<Self>, _: &Next) -> bool {
        context.props().part.take().map(|part| self.0.set(Some(part))).is_some()
    }

    fn view(&self, _: &Context<Self>) -> Html {
        self.0.take().unwrap_or_default()
    }
}
