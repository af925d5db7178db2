//! What the world picker asks of the store.

use crate::file::{kind_of, tidy_name};
use crate::store::{self, GAME, Label, NAME, PLAYED, REVISION, SURVEY, save_key};
use crate::{Expected, Store, World};
use parlor_play::{Catalogue, PORTRAIT};
use parlor_protocol::{Setup, decode, encode};
use serde::{Deserialize, Serialize};

/// A world, as the picker shows it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Card {
    /// Its number in the store.
    pub world: u64,
    /// Its game, or nothing if it cannot be read.
    pub game: String,
    /// Its name.
    pub name: String,
    /// Seconds since it was last played.
    pub age: u64,
    /// What it is, or what is wrong with it.
    pub about: String,
    /// That of its room, unless its game finds fault with it.
    pub setup: Option<Setup>,
    /// Its [`PORTRAIT`].
    pub picture: Option<Vec<[u8; 3]>>,
}

/// What a game made of a world. It is made again when it is of another revision or cannot be read.
#[derive(Serialize, Deserialize)]
struct Surveyed {
    format: u8,
    revision: Option<u64>,
    about: String,
    setup: Option<Setup>,
    picture: Option<Vec<[u8; 3]>>,
}

const SURVEY_FORMAT: u8 = 1;

/// Something to do with the store.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Chore {
    /// Lists the worlds, the last that was played first.
    List,
    /// Gives a world this name.
    Rename(u64, String),
    /// Deletes a world.
    Delete(u64),
    /// Makes a world's file.
    Pack(u64),
    /// Adds a world from a file with this name and these bytes.
    Import(String, Vec<u8>),
}

/// What came of a [`Chore`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The worlds.
    Listed(Vec<Card>),
    /// It is renamed or deleted.
    Changed,
    /// A name without its ending, and the file.
    Packed(String, Vec<u8>),
    /// The new world, without its picture.
    Imported(Card),
}

impl Chore {
    /// Does it, or says why it could not be done.
    pub async fn run(self, store: &impl Store, catalogue: &Catalogue) -> Result<Outcome, String> {
        let what = match &self {
            Self::List => "the worlds cannot be listed".to_owned(),
            Self::Rename(..) => "the world cannot be renamed".to_owned(),
            Self::Delete(_) => "the world cannot be deleted".to_owned(),
            Self::Pack(_) => "the world cannot be exported".to_owned(),
            Self::Import(file_name, _) => format!("cannot import {file_name}"),
        };
        let outcome = self.attempt(store, catalogue).await;
        outcome.map_err(|reason| format!("{what}: {reason}"))
    }

    async fn attempt(self, store: &impl Store, catalogue: &Catalogue) -> Result<Outcome, String> {
        match self {
            Self::List => {
                let mut cards = Vec::new();
                for world in store.worlds().await? {
                    cards.push(card(store, catalogue, world).await.unwrap_or_else(|about| {
                        let name = "A world that cannot be read".to_owned();
                        (
                            None,
                            Card {
                                world,
                                name,
                                about,
                                ..Card::default()
                            },
                        )
                    }));
                }
                cards.sort_by_key(|(played, card)| std::cmp::Reverse((*played, card.world)));
                Ok(Outcome::Listed(
                    cards.into_iter().map(|(_, card)| card).collect(),
                ))
            }
            Self::Rename(world, name) => {
                let change = vec![store::text(NAME, &tidy_name(&name))];
                match store.write(world, Expected::Anything, change).await? {
                    true => Ok(Outcome::Changed),
                    false => Err("it is no longer on this device".to_owned()),
                }
            }
            Self::Delete(world) => store.remove(world).await.map(|()| Outcome::Changed),
            Self::Pack(world) => {
                let label = Label::read(store, world).await?;
                let world = World {
                    game: label.text(GAME),
                    name: label.text(NAME),
                    parts: store::read_saves(store, world).await?,
                };
                Ok(Outcome::Packed(world.file_stem(), world.export(catalogue)?))
            }
            Self::Import(file_name, file) => {
                let (World { game, name, parts }, survey) =
                    World::import(catalogue, &file_name, &file)?;
                let saves = (parts.into_iter()).map(|(key, bytes)| (save_key(&key), Some(bytes)));
                Ok(Outcome::Imported(Card {
                    world: store::create(store, &game, &name, saves.collect()).await?,
                    game,
                    name,
                    about: survey.about,
                    setup: Some(survey.setup),
                    ..Card::default()
                }))
            }
        }
    }
}

/// With the time at which it was last played.
async fn card(
    store: &impl Store,
    catalogue: &Catalogue,
    world: u64,
) -> Result<(Option<u64>, Card), String> {
    let label = Label::read(store, world).await?;
    let (game, revision, played) = (
        label.text(GAME),
        label.number(REVISION),
        label.number(PLAYED),
    );
    let kept = store::read_one(store, world, SURVEY).await?;
    let kept = kept.and_then(|bytes| decode::<Surveyed>(&bytes).ok());
    let surveyed = match kept.filter(|it| (it.format, it.revision) == (SURVEY_FORMAT, revision)) {
        Some(kept) => kept,
        None => {
            let (kind, parts) = (
                kind_of(catalogue, &game)?,
                store::read_saves(store, world).await?,
            );
            let (setup, about) = (kind.survey)(&parts)
                .map_or_else(|fault| (None, fault), |it| (Some(it.setup), it.about));
            let picture = (kind.portray)(&parts);
            let fresh = Surveyed {
                format: SURVEY_FORMAT,
                revision,
                about,
                setup,
                picture,
            };
            // On a full disk it is only made again the next time.
            let change = vec![(SURVEY.to_owned(), Some(encode(&fresh)))];
            let _ = store.write(world, Expected::Anything, change).await;
            fresh
        }
    };
    let card = Card {
        world,
        game,
        name: label.text(NAME),
        age: store.now().saturating_sub(played.unwrap_or_default()) / 1000,
        about: surveyed.about,
        setup: surveyed.setup,
        picture: (surveyed.picture).filter(|pixels| pixels.len() == PORTRAIT[0] * PORTRAIT[1]),
    };
    Ok((played, card))
}
