//! Serves one local room's loads and saves from the store.
//!
//! Nothing is locked, since a page without HTTPS has no locks. Opening a world raises its revision,
//! and a save goes ahead only at the revision that this session left. So the newest tab has the
//! world, and an older one can write nothing over it.

use crate::file::tidy_name;
use crate::store::{self, GAME, Label, NOTE, PLAYED, REVISION, SEED, number, save_key};
use crate::{Expected, Store};
use parlor_play::{Access, Answer, Batch, Served, StorageErrand, WorldErrand};
use parlor_protocol::{Cause, Farewell, ServerMessage, WorldChoice};
use std::collections::BTreeMap;

/// How often a world is read again because another tab saved it while it was being opened.
const CLAIMS: usize = 8;
const UNFINISHED: &str =
    "This world's last save did not finish. It is whole, as it was at the save before.";
const TAKEN: &str = "this world has been opened or deleted in another tab or window, \
    so it is closed here; nothing that was saved is lost by that";

enum Hold {
    /// It is stored at its first save, under this name.
    New(String),
    Kept {
        world: u64,
        revision: u64,
    },
    /// For this reason the room has been ended.
    Lost(String),
}

/// One local room's hold on its worlds: one for each game that has them.
pub struct Session<S> {
    store: S,
    seed: Option<u64>,
    holds: BTreeMap<&'static str, Hold>,
    news: Vec<ServerMessage>,
}

impl<S: Store> Session<S> {
    /// With a `seed`, the last world is the last that was asked for by that seed.
    pub fn new(store: S, seed: Option<u64>) -> Self {
        Self {
            store,
            seed,
            holds: BTreeMap::new(),
            news: Vec::new(),
        }
    }

    /// Serves the room's next errand.
    pub async fn serve(&mut self, WorldErrand { choice, mut errand }: WorldErrand) -> Served {
        let mut hold = match self.holds.remove(errand.game) {
            Some(hold) => hold,
            None => (self.open(errand.game, choice).await).unwrap_or_else(|reason| {
                self.lose(format!("the world cannot be opened: {reason}"))
            }),
        };
        let answer = self.answer(&mut hold, &mut errand).await;
        self.holds.insert(errand.game, hold);
        Served {
            reply: errand.reply(answer.unwrap_or_else(Answer::Failed)),
            news: std::mem::take(&mut self.news),
        }
    }

    fn lose(&mut self, reason: String) -> Hold {
        let farewell = Farewell::new(Cause::Replaced, &reason);
        self.news.push(ServerMessage::Farewell(farewell));
        Hold::Lost(reason)
    }

    async fn open(&mut self, game: &str, choice: WorldChoice) -> Result<Hold, String> {
        let world = match choice {
            WorldChoice::Kept(world) => world,
            WorldChoice::New(name) => {
                self.seed = None;
                return Ok(Hold::New(tidy_name(&name)));
            }
            WorldChoice::Last => match self.last(game).await {
                Some(world) => world,
                None => return Ok(Hold::New(tidy_name(""))),
            },
        };
        for _ in 0..CLAIMS {
            let label = Label::read(&self.store, world).await?;
            let found = label.number(REVISION).unwrap_or_default();
            let claimed = (found | 1).wrapping_add(1);
            let played = number(PLAYED, self.store.now());
            let claim = vec![number(REVISION, claimed), played, (NOTE.to_owned(), None)];
            let revision = match self
                .store
                .write(world, Expected::Revision(found), claim)
                .await
            {
                Ok(true) => claimed,
                Ok(false) => continue,
                // A full disk keeps nobody out of their world. Its first save will tell of it.
                Err(_) => found,
            };
            let unfinished = (found % 2 == 1).then(|| UNFINISHED.to_owned());
            let note = Some(label.text(NOTE)).filter(|note| !note.is_empty());
            self.news
                .extend(note.or(unfinished).map(ServerMessage::Notice));
            self.news.push(ServerMessage::World(world));
            return Ok(Hold::Kept { world, revision });
        }
        Err("another tab or window keeps saving it".to_owned())
    }

    /// Where there is no store at all the player still plays, and the first save tells of it.
    async fn last(&mut self, game: &str) -> Option<u64> {
        let mut played = Vec::new();
        for world in self.store.worlds().await.ok()? {
            match Label::read(&self.store, world).await {
                Ok(label) if self.seed.is_some() && label.number(SEED) != self.seed => {}
                Ok(label) if label.text(GAME) == game => played.push((label.number(PLAYED), world)),
                Ok(_) => {}
                Err(reason) => self.news.push(ServerMessage::Notice(format!(
                    "One of your worlds cannot be read, and is left as it is: {reason}."
                ))),
            }
        }
        played.into_iter().max().map(|(_, world)| world)
    }

    async fn answer(
        &mut self,
        hold: &mut Hold,
        errand: &mut StorageErrand,
    ) -> Result<Answer, String> {
        errand.measure()?;
        let prefixed = |batch: &mut Batch| {
            Batch::from_iter(batch.drain(..).map(|(key, bytes)| (save_key(&key), bytes)))
        };
        match (&mut *hold, &mut errand.access) {
            (Hold::Lost(reason), _) => Err(reason.clone()),
            (Hold::New(_), Access::Load(_)) => Ok(Answer::Loaded(None)),
            (Hold::Kept { world, .. }, Access::Load(key)) => {
                let loaded = store::read_one(&self.store, *world, &save_key(key)).await;
                loaded.map(Answer::Loaded)
            }
            (Hold::New(name), Access::Save(batch)) => {
                let mut batch = prefixed(batch);
                batch.extend(self.seed.map(|seed| number(SEED, seed)));
                let world = store::create(&self.store, errand.game, name, batch).await?;
                *hold = Hold::Kept { world, revision: 0 };
                self.news.push(ServerMessage::World(world));
                Ok(Answer::Saved)
            }
            (Hold::Kept { world, revision }, Access::Save(batch)) => {
                if self.save(*world, revision, prefixed(batch)).await? {
                    return Ok(Answer::Saved);
                }
                *hold = self.lose(TAKEN.to_owned());
                Err(TAKEN.to_owned())
            }
        }
    }

    /// Says whether the world was still this session's.
    async fn save(&self, world: u64, revision: &mut u64, mut batch: Batch) -> Result<bool, String> {
        let store = &self.store;
        // A save that never ends leaves the revision odd, and the next opening tells of that.
        if revision.is_multiple_of(2) {
            let begun = vec![number(REVISION, *revision | 1)];
            if !store
                .write(world, Expected::Revision(*revision), begun)
                .await?
            {
                return Ok(false);
            }
            *revision |= 1;
        }
        let next = revision.wrapping_add(1);
        batch.extend([number(REVISION, next), number(PLAYED, store.now())]);
        let written = store
            .write(world, Expected::Revision(*revision), batch)
            .await?;
        *revision = next;
        Ok(written)
    }
}
