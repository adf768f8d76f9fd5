//! What a figure asks of the element around it. `static/host.ts` answers.

use crate::pace::{Pace, finish};
use js_sys::Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone, PartialEq)]
    #[wasm_bindgen(typescript_type = "object")]
    pub type Host;

    /// Asks for one call of `Handle::frame`.
    #[wasm_bindgen(method, js_name = requestFrame)]
    pub fn request_frame(this: &Host);

    /// The scenario on show has changed, and its first frame is drawn.
    #[wasm_bindgen(method)]
    pub fn changed(this: &Host);

    /// Answers a request from JavaScript, with a Report's JSON or an error.
    #[wasm_bindgen(method)]
    pub fn settle(this: &Host, ticket: u32, report: Option<String>, error: Option<String>);

    /// The absolute URL of the folder that the site is served from, or nothing if a bundler has moved the script away from it.
    #[wasm_bindgen(method)]
    pub fn site(this: &Host) -> String;

    /// Copies bytes into a `Blob`.
    #[wasm_bindgen(method)]
    fn blob(this: &Host, bytes: &[u8]) -> JsValue;

    /// Downloads what [`Host::take`] made.
    #[wasm_bindgen(method)]
    pub fn download(this: &Host, name: &str, file: &Array);

    #[wasm_bindgen(method, js_name = downloadPng)]
    pub fn download_png(this: &Host, name: &str, canvas: &web_sys::HtmlCanvasElement);

    /// Downloads `page` with the standalone script at its end.
    #[wasm_bindgen(method, js_name = downloadPage)]
    pub fn download_page(this: &Host, name: &str, page: &Array);

    #[wasm_bindgen(method)]
    pub fn copy(this: &Host, text: &str);

    /// Lets the user choose a file, which arrives at `Handle::receive`.
    #[wasm_bindgen(method, js_name = chooseFile)]
    pub fn choose_file(this: &Host);

    #[wasm_bindgen(method)]
    pub fn remember(this: &Host, key: &str, value: &str);

    #[wasm_bindgen(method)]
    pub fn recall(this: &Host, key: &str) -> Option<String>;

    #[wasm_bindgen(method, js_name = setTheme)]
    pub fn set_theme(this: &Host, theme: &str);

    #[wasm_bindgen(method, js_name = setFullscreen)]
    pub fn set_fullscreen(this: &Host, on: bool);

    #[wasm_bindgen(method)]
    pub fn confirm(this: &Host, question: &str) -> bool;

    /// Has the browser ask before the page is left.
    #[wasm_bindgen(method, js_name = guardLeaving)]
    pub fn guard_leaving(this: &Host, on: bool);

    /// Moves the focus to the first match inside the figure.
    #[wasm_bindgen(method)]
    pub fn focus(this: &Host, selector: &str);

    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> f64;
}

impl Host {
    /// Hands a file to the browser a piece at a time, since a large one in one go would block the page.
    pub async fn take(&self, bytes: &[u8], pace: &Pace) -> Array {
        let pieces = Array::new();
        for piece in bytes.chunks(1 << 20) {
            pieces.push(&self.blob(piece));
            pace.pause().await;
        }
        pieces
    }

    pub fn download_small(&self, name: &str, bytes: &[u8]) {
        self.download(name, &finish(self.take(bytes, &Pace::default())));
    }
}
