//! HTML that shows a scenario, for pasting into someone else's page.

use super::svg::escape;
use crate::simulation::{look::View, scenario::field_names};
use crate::{Scenario, pace::Pace};

/// An attribute, in whichever quotes need the least escaping.
fn attribute(name: &str, value: &str) -> String {
    // A raw line end would be changed by HTML, or break a Markdown block.
    let safe = escape(value).replace('\n', "&#10;").replace('\r', "&#13;");
    match value.contains('"') {
        true => format!(" {name}='{}'", safe.replace('\'', "&#39;").replace("&quot;", "\"")),
        false => format!(" {name}=\"{safe}\""),
    }
}

/// The element's own attributes, each empty for its default.
#[derive(Clone, Default, PartialEq)]
pub struct Options {
    pub controls: String,
    pub theme: String,
}

impl Options {
    fn given(&self) -> impl Iterator<Item = (&'static str, String)> {
        [("controls", self.controls.clone()), ("theme", self.theme.clone())].into_iter().filter(|it| !it.1.is_empty())
    }
}

/// The attributes of an element that shows a scenario. Its title is left out, since that attribute is a tooltip.
pub fn attributes(scenario: &Scenario, options: &Options) -> Vec<(&'static str, String)> {
    let names: Vec<&str> = field_names().into_iter().filter(|name| !["version", "title"].contains(name)).collect();
    let pairs = scenario.to_pairs().unwrap_or_default().into_iter();
    let given = pairs.filter_map(|(name, value)| Some((*names.iter().find(|known| **known == name)?, value)));
    given.chain(options.given()).collect()
}

/// `site` is the URL of the folder that holds `shardscope.js`.
pub fn element(site: &str, scenario: &Scenario, options: &Options) -> String {
    let attributes: String = attributes(scenario, options).iter().map(|(name, value)| attribute(name, value)).collect();
    format!(
        "<script type=\"module\"{}></script>\n<shard-scope{attributes}></shard-scope>",
        attribute("src", &format!("{site}shardscope.js"))
    )
}

pub fn iframe(site: &str, link: &str, scenario: &Scenario, options: &Options) -> String {
    let (controls, own) =
        (&options.controls, options.given().map(|(name, value)| format!("{name}={value}&")).collect::<String>());
    // As `shell.css` has it for the element.
    let look = scenario.look();
    let body = match look.view() {
        View::Compare | View::Charts => 760,
        _ if scenario.is_lesson() => 540,
        _ => 420,
    };
    let rows = [look.trace.is_some() || controls.contains("trace"), controls.contains("timeline")];
    let height = body + 56 * rows.into_iter().filter(|&row| row).count();
    let source = attribute("src", &format!("{site}embed.html#{own}{link}"));
    format!(
        "<iframe{source} width=\"100%\" height=\"{height}\" title=\"Shardscope figure\" frameborder=\"0\"></iframe>"
    )
}

/// A whole page that needs no network, once the standalone script is appended.
pub async fn page(scenario: &Scenario, pace: &Pace) -> String {
    let title = escape(scenario.title.as_deref().unwrap_or("Shardscope"));
    let mut page = format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta name=\"color-scheme\" content=\"light dark\">\n<title>{title}</title>\n\
         <style>body {{ margin: 0 }} shard-scope {{ --shardscope-height: 100dvh }}</style>\n\
         <shard-scope controls=\"full\">This figure needs JavaScript and WebAssembly.</shard-scope>\n\
         <script>document.querySelector('shard-scope').scenario = "
    );
    let data = scenario.write(pace).await;
    page.reserve(data.len() + 16);
    pace.each("Writing the page", data.len(), 1, &mut |bytes| {
        // As JSON in a script element, only `<` could end the data early.
        page +=
            &data[data.floor_char_boundary(bytes.start)..data.floor_char_boundary(bytes.end)].replace('<', "\\u003c");
    })
    .await;
    page + "</script>\n"
}
