//! Sheets slide over the pictures. They aren't modal, so the picture can be watched while a setting changes.

use super::share::Sharing;
use super::widgets::{Button, group, press, text};
use crate::FULL;
use crate::placement::Seat;
use crate::web::figure::Figure;
use crate::web::host::now;
use crate::web::hurry::Hurry;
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

    pub fn is_wide(&self) -> bool {
        matches!(self, Sheet::Data(..) | Sheet::Share(_) | Sheet::Import)
    }
}

impl Figure {
    /// The area of the pictures: `parts`, and the sheet over them if one is open.
    pub fn work_area(&self, shown: &Rc<Shown>, parts: Vec<Html>) -> Html {
        let sheet = self.sheet(shown);
        // With `:has(.sheet)` in place of these classes, the browser restyles everything whenever an element is added.
        let class = match self.sheet.as_ref().filter(|_| sheet.is_some()).map(Sheet::is_wide) {
            Some(true) => "work covered",
            Some(false) => "work covered partly",
            None => "work",
        };
        group(class, parts.into_iter().map(Some).chain([sheet]).collect())
    }

    fn sheet(&self, shown: &Rc<Shown>) -> Option<Html> {
        let sheet = self.sheet.as_ref()?;
        // Opening a sheet redraws or hides the pictures, which can leave that frame no time for many fields or rows.
        let long = |title, fields: &dyn Fn() -> Html| {
            (title, self.pictures.is_measured(title).then(fields).unwrap_or_default())
        };
        let (title, content) = match sheet {
            Sheet::Data(table, first) => long("Data", &|| self.data(shown, *table, *first)),
            _ if !FULL => return None,
            Sheet::Settings => long("Settings", &|| self.settings(shown)),
            Sheet::Server(seat) => ("Server", self.server(shown, *seat)?),
            Sheet::Help => ("How it works", self.help(shown)),
            Sheet::Share(sharing) => ("Share", self.share(shown, sharing)),
            Sheet::Import => ("Your cluster", self.import_sheet()),
            Sheet::Author => long("Write a lesson", &|| self.author(shown)),
        };
        Some(html! {
            <div class={classes!("sheet", "form", sheet.is_wide().then_some("wide"))} role="dialog" aria-label={title} tabindex="-1">
                <div class="head">{text("h2", "", title)}{self.button("×", press(Figure::close_layer)).class("plain").named("Close").html()}</div>
                <div class="content" data-picture={title} tabindex="0">{content}</div>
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
        self.haste.begin(if sheet.is_wide() { Hurry::tab(now()) } else { Hurry::sheet() });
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
