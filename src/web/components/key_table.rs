//! The table with a row for each key. Only the rows and columns in view exist; a blank area of the right size scrolls.

use super::widgets::{group, press, text};
use crate::placement::Algorithm;
use crate::scene::key_table::{Cell, KeyTable, ROW_HEIGHT, Row, Standing, Window, key_width, owner_width, row_time};
use crate::scene::{Frame, Rect};
use crate::web::controls::Control;
use crate::web::figure::Figure;
use crate::web::shown::Shown;
use crate::words::{fixed, grouped, percent};
use std::cell::RefCell;
use std::rc::Rc;
use yew::prelude::*;

const NAME: &str = "table";
/// Browsers cap an element's height, so past this a pixel of scrolling covers more than a pixel of rows.
const TALLEST: f32 = 4_000_000.0;
const COLUMN_STEP: f32 = 50.0;

#[derive(Default)]
pub struct TableState {
    row: usize,
    column: usize,
    moved_only: bool,
    /// A column to bring into view, once its size is known.
    reveal: std::cell::Cell<Option<usize>>,
    /// Where the scroller must be put after this render.
    scroll_to: std::cell::Cell<Option<(i32, i32)>>,
    /// Scores are worked out when the view changes, not on every frame.
    cached: RefCell<Option<(Window, Rc<KeyTable>)>>,
    /// Whether the last render had rows.
    has_rows: std::cell::Cell<bool>,
}

impl TableState {
    pub fn follow(&mut self, shown: &Shown, is_new: bool) {
        self.cached.take();
        if is_new {
            self.reveal.set(shown.cast.star.map(|star| shown.cast.place(star)));
        }
    }
}

impl Figure {
    pub fn key_table(&self, shown: &Rc<Shown>, make: fn(&Frame, &Window) -> KeyTable) -> Html {
        let (state, size, frame) = (&self.table, self.pictures.size(NAME), self.frame(shown, None));
        let (rows, columns, width) = Window::capacity(size);
        let moved = &shown.simulation.movement().keys;
        let moved_only = state.moved_only && shown.simulation.change().is_some();
        let total = if moved_only { moved.len() } else { shown.report.keys };
        let by_server = shown.simulation.after.state.settings.algorithm == Algorithm::Rendezvous;
        let (more_rows, more_columns) =
            (total.saturating_sub(rows), if by_server { shown.cast.roles.len().saturating_sub(columns) } else { 0 });
        let (first, mut column) = (state.row.min(more_rows), state.column.min(more_columns));
        let is_measured = size.width > 0.0;
        if is_measured && let Some(wanted) = state.reveal.take().filter(|_| by_server) {
            column = Window::reveal(wanted, column, columns).min(more_columns);
            state.scroll_to.set(Some(((column as f32 * COLUMN_STEP) as i32, -1)));
        }
        let keys =
            (first..total.min(first + rows)).map(|row| if moved_only { moved[row] as usize } else { row }).collect();
        let window = Window { keys, columns: column..column + columns, width };
        let cached = state.cached.take().filter(|cached| cached.0 == window);
        let table = cached.map_or_else(|| Rc::new(make(&frame, &window)), |cached| cached.1);
        state.cached.replace(Some((window, table.clone())));

        let travel = (more_rows as f32 * ROW_HEIGHT).min(TALLEST);
        let offsets = |event: &Event| {
            event.target_dyn_into::<web_sys::Element>().map_or((0, 0), |it| (it.scroll_left(), it.scroll_top()))
        };
        let onscroll = self.on_event(offsets, move |figure, (left, top)| {
            figure.table.row = (f64::from(top) / f64::from(travel.max(1.0)) * more_rows as f64).round() as usize;
            figure.table.column = (left as f32 / COLUMN_STEP).round() as usize;
            figure.only_time_passed = true;
        });
        let pixels = |length: f32| fixed(length.into(), 0) + "px";
        let extent = format!(
            "width:{};height:{}",
            pixels(size.width + more_columns as f32 * COLUMN_STEP),
            pixels(size.height + travel)
        );
        let toggle = press(|figure| {
            (figure.table.moved_only, figure.table.row) = (!figure.table.moved_only, 0);
            figure.table.scroll_to.set(Some((-1, 0)));
        });
        let place = if total == 0 {
            "no rows".into()
        } else {
            format!(
                "{}–{} of {}",
                grouped(first as u64 + 1),
                grouped((first + table.rows.len()) as u64),
                grouped(total as u64)
            )
        };
        let footer = vec![
            Some(text("span", "caption", &table.caption)),
            is_measured.then(|| text("span", "place", &place)),
            shown.simulation.change().map(|_| self.checkbox("Moved only", moved_only, toggle)),
        ];
        let rows = || self.rows_in_view(&frame, &table, size, (first, total));
        let had_rows = state.has_rows.replace(is_measured);
        let rows = is_measured.then(|| self.holding(had_rows, &rows));
        html! {
            <div class="rule keys">
                <div class="scroller" data-picture={NAME} tabindex="0" role="group" aria-label={table.caption.clone()} {onscroll}>
                    <div ~style={extent}>{for rows}</div>
                </div>
                {group("under", footer)}
            </div>
        }
    }

    fn rows_in_view(&self, frame: &Frame, table: &KeyTable, size: Rect, (first, total): (usize, usize)) -> Html {
        let room = size.width - key_width(size.width) - owner_width(size.width);
        let width = |length: f32| format!("width:{}px", fixed(length.into(), 1));
        let heading = |content: Html, length: f32| html! { <th scope="col" ~style={width(length)}>{content}</th> };
        let columns = table.columns.iter().zip(table.fractions(frame.time)).map(|(column, fraction)| {
            let badge = column.seat.map(
                |seat| html! { <span title={column.title.clone()}>{self.badge(seat, frame.cast.tag(seat))}</span> },
            );
            heading(badge.unwrap_or_else(|| column.title.clone().into()), room * fraction)
        });
        let rows =
            table.rows.iter().enumerate().map(|(index, row)| {
                self.key_row(frame, row, first + index, row_time(frame.time, index, table.rows.len()))
            });
        html! {
            <table ~style={width(size.width)} aria-label={table.caption.clone()} aria-rowcount={(total + 1).to_string()}>
                <thead><tr aria-rowindex="1">{heading("Key".into(), key_width(size.width))}{for columns}{heading("Owner".into(), owner_width(size.width))}</tr></thead>
                <tbody>{for rows}</tbody>
            </table>
        }
    }

    fn key_row(&self, frame: &Frame, row: &Row, index: usize, changed: f32) -> Html {
        let key = frame.simulation.after.keys.list.text(row.key);
        let cell = |cell: &Cell| {
            let Some(look) = cell.look(frame.theme, frame.time, changed) else { return text("td", "", cell.text()) };
            let style = format!(
                "--fill:{};--length:{};border-color:{};color:{}",
                look.fill,
                percent(look.length.into()),
                look.edge.color,
                look.ink
            );
            let (class, spoken) = match look.standing {
                Standing::Winner => ("winner", " winner"),
                Standing::Copy => ("copy", " replica"),
                Standing::RunnerUp => ("runner-up", " runner-up"),
                Standing::Other => ("", ""),
                Standing::Absent => ("absent", " out of the contest"),
            };
            let spoken = (!spoken.is_empty()).then(|| text("span", "", spoken));
            html! { <td class="bar-cell"><div {class} ~style={style}>{cell.text()}{for spoken}</div></td> }
        };
        let ((owner, moved), chosen) = (row.owner(frame, changed), key.to_owned());
        let trace = self.button(
            &crate::words::clipped(key, 200),
            press(move |figure| figure.look("trace", chosen.as_str().into())),
        );
        let trace = if self.offers(Control::Trace) { trace.off_tab_order() } else { trace };
        html! {
            <tr aria-rowindex={(index + 2).to_string()} class={(frame.trace == Some(key)).then_some("traced")}>
                <th scope="row">{if key.is_empty() { trace.named("The empty key") } else { trace }.class("plain").html()}</th>
                {for row.cells.iter().map(cell)}
                {text("td", if moved { "moved" } else { "" }, &owner)}
            </tr>
        }
    }

    /// Moves the scroller to where the last render showed. A negative offset is left alone.
    pub fn scroll_table(&mut self) {
        let Some(((left, top), scroller)) =
            self.table.scroll_to.take().and_then(|to| Some((to, self.pictures.element(NAME)?)))
        else {
            return;
        };
        if left >= 0 {
            self.table.column = (left as f32 / COLUMN_STEP) as usize;
            scroller.set_scroll_left(left);
        }
        if top >= 0 {
            scroller.set_scroll_top(top);
        }
    }
}
