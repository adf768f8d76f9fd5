//! Numbers and names as people read them.

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 key`, `2,000 keys`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// A number rounded to so many decimal places. Integer arithmetic keeps the standard float printer out of the download.
pub fn fixed(number: f64, places: u32) -> String {
    let unit = 10u64.pow(places);
    let scaled = (number.abs() * unit as f64).round() as u64;
    let sign = if number < 0.0 && scaled > 0 { "-" } else { "" };
    match places {
        0 => format!("{sign}{scaled}"),
        _ => format!("{sign}{}.{:02$}", scaled / unit, scaled % unit, places as usize),
    }
}

/// A number with no more digits than it needs.
pub fn plain(number: f64) -> String {
    let mut text = serde_json::Value::from(number).to_string();
    text.truncate(text.strip_suffix(".0").map_or(text.len(), str::len));
    text
}

/// A fraction as a percentage to one decimal.
pub fn percent(fraction: f64) -> String {
    fixed(fraction * 100.0, 1) + "%"
}

/// A share for a headline, in which a few is not none.
pub fn share(fraction: f64) -> String {
    if fraction > 0.0 && fraction < 0.0005 { "Under 0.1%".into() } else { percent(fraction) }
}

/// A ratio such as `1.25×`.
pub fn times(ratio: f64) -> String {
    fixed(ratio, 2) + "×"
}

/// Requests a second.
pub fn rate(rate: f64) -> String {
    (if rate > 0.0 && rate < 10.0 { fixed(rate, 1) } else { grouped(rate.round() as u64) }) + "/s"
}

/// A number in few characters: `950`, `7.5k`, `30k`.
pub fn abridged(number: f64) -> String {
    let (unit, mark) =
        [(1e9, "G"), (1e6, "M"), (1e3, "k")].into_iter().find(|unit| number >= unit.0).unwrap_or((1.0, ""));
    fixed(number / unit, u32::from(unit > 1.0 && number / unit < 10.0)) + mark
}

/// A size in binary units.
pub fn bytes(size: f64) -> String {
    let units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
    let (mut size, mut unit) = (size, 0);
    while size >= 1024.0 && unit + 1 < units.len() {
        size /= 1024.0;
        unit += 1;
    }
    format!("{} {}", fixed(size, u32::from(unit > 0 && size < 100.0)), units[unit])
}

/// At most `most` characters of a text, ending in an ellipsis if it was cut.
pub fn clipped(text: &str, most: usize) -> String {
    match text.chars().nth(most) {
        Some(_) => text.chars().take(most.saturating_sub(1)).chain(['…']).collect(),
        None => text.into(),
    }
}

/// Someone's own text inside one of our sentences.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", clipped(text, 60))
}

/// `A`, `A and B`, `A, B and C`; a long list is cut short and counted.
pub fn listed(items: &[&str], conjunction: &str, most: usize) -> String {
    match items {
        [] => String::new(),
        [only] => (*only).into(),
        _ if items.len() > most => format!("{} {conjunction} {} more", items[..most].join(", "), items.len() - most),
        [rest @ .., last] => format!("{} {conjunction} {last}", rest.join(", ")),
    }
}
