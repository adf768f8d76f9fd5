//! Sheets slide over the pictures. They aren't modal, so the picture can be watched while a setting changes.

use super::share::Sharing;
use super::widgets::{Button, press, text};
use crate::FULL;
use crate::placement::Seat;
use crate::web::figure::Figure;
use crate::web::shown::Shown;
use std::rc::Rc;
use yew::prelude::*;

#[derive(Clone, PartialEq)]
pub enum Sheet {
    /// Which table, and its first row on show.
    Data(usize, usize),
    Settings,
    Server(Seat),
    Help,
    Share(Sharing),
    Author,
    Import,
}

impl Sheet {
    pub fn data() -> Sheet {
        Sheet::Data(0, 0)
    }
}

impl Figure {
    pub fn sheet(&self, shown: &Rc<Shown>) -> Option<Html> {
        let (title, wide, content) = match self.sheet.as_ref()? {
            Sheet::Data(table, first) => ("Data", true, self.data(shown, *table, *first)),
            _ if !FULL => return None,
            Sheet::Settings => ("Settings", false, self.settings(shown)),
            Sheet::Server(seat) => ("Server", false, self.server(shown, *seat)?),
            Sheet::Help => ("How it works", false, self.help(shown)),
            Sheet::Share(sharing) => ("Share", true, self.share(shown, sharing)),
            Sheet::Import => ("Your cluster", true, self.import_sheet()),
            Sheet::Author => ("Write a lesson", false, self.author(shown)),
        };
        Some(html! {
            <div class={classes!("sheet", "form", wide.then_some("wide"))} role="dialog" aria-label={title} tabindex="-1">
                <div class="head">{text("h2", "", title)}{self.button("×", press(Figure::close_layer)).class("plain").named("Close").html()}</div>
                <div class="content" tabindex="0">{content}</div>
            </div>
        })
    }

    pub fn sheet_button(&self, label: &str, sheet: Sheet) -> Button<'_> {
        let is_open =
            self.sheet.as_ref().is_some_and(|open| std::mem::discriminant(open) == std::mem::discriminant(&sheet));
        let toggle = press(move |figure| if is_open { figure.sheet = None } else { figure.open_sheet(sheet.clone()) });
        self.button(label, toggle).expanded(is_open)
    }

    pub fn open_sheet(&mut self, sheet: Sheet) {
        (self.sheet, self.menu, self.focus_next) = (Some(sheet), None, Some(".sheet"));
    }

    /// Closes the menu or else the sheet, and hands the focus back to what opened it.
    pub fn close_layer(&mut self) {
        let opener =
            if self.menu.is_some() { ".menu > [aria-expanded=true]" } else { "[aria-expanded=true], .toolbar button" };
        self.host.focus(opener);
        if self.menu.take().is_none() {
            self.sheet = None;
        }
    }
}
