//! What to call a server that the user adds without naming it.

use super::Simulation;
use super::step::Action;
use crate::placement::letter_name;

impl Simulation {
    /// A name for one more server that this history has not used: the next letter, or the next number in the last name.
    pub fn next_name(&self) -> String {
        let mut used: Vec<&str> = self.after.members.iter().map(|server| &*server.name).collect();
        let last = used.last().copied().unwrap_or("");
        used.extend(self.scenario().past().iter().filter_map(|step| match &step.action {
            Action::Remove(name) | Action::Merge { from: name, .. } | Action::Rename { from: name, .. } => {
                Some(&**name)
            }
            _ => None,
        }));
        // In host:port, the host counts up unless the servers differ only by port.
        let same_host = |host: &&str| used.len() > 1 && used.iter().all(|name| name.starts_with(&format!("{host}:")));
        let counted = last.rsplit_once(':').map(|split| split.0).filter(|host| !same_host(host)).unwrap_or(last);
        let end = counted.rfind(|it: char| it.is_ascii_digit()).map_or(0, |index| index + 1);
        let start = counted[..end].trim_end_matches(|it: char| it.is_ascii_digit()).len();
        let number = last[start..end].parse::<u32>().ok().filter(|_| last.len() < 250);
        // After cache-a and cache-b comes cache-c.
        let lettered = last
            .strip_suffix(|it: char| it.is_ascii_alphabetic())
            .filter(|rest| rest.len() < 250 && !rest.ends_with(|it: char| it.is_ascii_alphabetic()));
        let (prefix, is_small) =
            (lettered.unwrap_or(""), lettered.is_some() && last.ends_with(|it: char| it.is_ascii_lowercase()));
        let name = |index: usize| match number {
            Some(number) => {
                format!("{}{:03$}{}", &last[..start], u64::from(number) + index as u64, &last[end..], end - start)
            }
            None => format!(
                "{prefix}{}",
                if is_small { letter_name(index).to_ascii_lowercase() } else { letter_name(index) }
            ),
        };
        let order = crate::order::sorted(used.len(), &|a, b| used[a].cmp(used[b]));
        let is_free = |name: &String| order.binary_search_by(|&index| used[index as usize].cmp(name)).is_err();
        // A dump's replicas have addresses too, most likely the next ones.
        let replicas =
            self.after.state.layout.cluster().filter(|_| crate::FULL && number.is_some() && last.contains(':'));
        let first = replicas.map_or(0, |it| {
            1 + self.after.members.iter().map(|server| usize::from(it.shards[server.seat].nodes) - 1).sum::<usize>()
        });
        (first..).map(name).find(is_free).unwrap_or_default()
    }
}
