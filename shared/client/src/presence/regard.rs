//! How the player wants each other person: their volume, muted or blocked. It is kept in the setting
//! `people`, as words such as `ID=0.5,muted`.

use crate::settings::Settings;
use parlor_protocol::{Member, ModelId};

/// People who are remembered. The setting has room for them.
const MOST_PEOPLE: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Regard {
    pub(crate) volume: f32,
    pub(crate) muted: bool,
    pub(crate) blocked: bool,
}

/// One whose client has no key is known by their name.
fn key(member: &Member) -> String {
    let by_name = || ModelId::of(member.name.as_str().as_bytes()).to_string();
    member.id.map_or_else(by_name, |id| id.to_string()) + "="
}

impl Regard {
    pub(crate) const USUAL: Self = Self {
        volume: 1.0,
        muted: false,
        blocked: false,
    };
    pub(crate) const LOUDEST: f32 = 2.0;

    pub(crate) fn of(member: &Member, settings: &Settings) -> Self {
        let key = key(member);
        let entry = settings
            .people
            .split_whitespace()
            .find_map(|word| word.strip_prefix(&key));
        let parts = entry.unwrap_or_default().split(',');
        let volume = parts.clone().find_map(|part| part.parse().ok());
        let has = |word: &str| parts.clone().any(|part| part.eq_ignore_ascii_case(word));
        Self {
            volume: volume
                .filter(|it| (0.0..=Self::LOUDEST).contains(it))
                .unwrap_or(1.0),
            muted: has("muted"),
            blocked: has("blocked"),
        }
    }

    pub(super) fn gain(self) -> f32 {
        self.volume * f32::from(!self.muted && !self.blocked)
    }

    pub(crate) fn keep(self, member: &Member, settings: &mut Settings) {
        let key = key(member);
        let flag = |on: bool, word: &'static str| if on { word } else { "" };
        let entry = format!(
            "{key}{}{}{}",
            self.volume,
            flag(self.muted, ",muted"),
            flag(self.blocked, ",blocked")
        );
        let others = settings
            .people
            .split_whitespace()
            .filter(|word| !word.starts_with(&key));
        let all = (self != Self::USUAL)
            .then_some(entry.as_str())
            .into_iter()
            .chain(others);
        settings.people = Vec::from_iter(all.take(MOST_PEOPLE)).join(" ");
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::explain;

    #[test]
    fn the_last_200_people_are_remembered_and_fit_their_setting() {
        let longest = Regard {
            volume: 1.25,
            muted: true,
            blocked: true,
        };
        let mut room = parlor_play::Rehearsal::new(
            &parlor_catalogue::catalogue(),
            "lobby",
            parlor_protocol::Setup::default(),
        )
        .unwrap();
        let client = room.join("", false);
        room.run(2);
        let member = room.seat(client).member().unwrap();
        let person = |number: u128| Member {
            id: Some(parlor_protocol::PlayerKey(number.to_le_bytes()).id()),
            ..member.clone()
        };
        let mut settings = Settings::default();
        (0..2000).for_each(|number| longest.keep(&person(number), &mut settings));
        let kept = (0..2000).filter(|number| Regard::of(&person(*number), &settings) == longest);
        assert!(kept.eq(1800..2000));
        let (read, complaints) = explain(&format!("people = \"{}\"", settings.people));
        assert!(read.contains(&settings.people) && complaints.is_empty());
    }
}
