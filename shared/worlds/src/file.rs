//! A world as one file: a mark, a version, and then in gzip its game, its name and its saves.

use flate2::{Compression, bufread::GzDecoder, write::GzEncoder};
use parlor_play::{Catalogue, Parts, Survey, WorldKind};
use parlor_protocol::{Enquiry, Exchange};
use std::io::{ErrorKind, Read, Write};

const MARK: &[u8] = b"PRLW";
const FORMAT: u16 = 1;
/// With the voxel world's tracts, 800 km² that have all been built on.
const MAX_PARTS: usize = 200_000;
const CUT_SHORT: &str = "it is cut short";

/// A world, whole and in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct World {
    /// The game whose saves these are.
    pub game: String,
    /// What its player calls it.
    pub name: String,
    /// Its saves.
    pub parts: Parts,
}

/// The endings of the files that can be imported.
pub fn endings(catalogue: &Catalogue) -> Vec<&'static str> {
    let kinds = catalogue.entries().iter().filter_map(|entry| entry.world);
    let builds = kinds.flat_map(|kind| kind.builds).copied();
    [World::ENDING].into_iter().chain(builds).collect()
}

pub(crate) fn kind_of(catalogue: &Catalogue, game: &str) -> Result<WorldKind, String> {
    let entry = catalogue.find(Some(game))?;
    (entry.world).ok_or_else(|| format!("{} has no worlds", entry.info.title))
}

/// A name as it is kept: one line, as long as a room's may be, and never blank.
pub(crate) fn tidy_name(name: &str) -> String {
    let words = name.split(|letter: char| letter.is_control() || letter.is_whitespace());
    let line = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
    match String::from_iter(line.chars().take(Enquiry::MAX_NAME_CHARACTERS)).trim() {
        "" => "New world".to_owned(),
        name => name.to_owned(),
    }
}

fn take_field<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (length, after) = rest.split_first_chunk()?;
    let field;
    (field, *rest) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    Some(field)
}

fn take_text(rest: &mut &[u8]) -> Option<String> {
    String::from_utf8(take_field(rest)?.to_vec()).ok()
}

impl World {
    /// What a file's name ends with.
    pub const ENDING: &str = "world";
    /// The most bytes of a file, and of what it unpacks to.
    pub const MAX_BYTES: usize = Exchange::MAX_FILE_BYTES;

    /// Whether a file is meant to be a world, sound or not.
    pub fn claims(file_name: &str, bytes: &[u8]) -> bool {
        let ending = file_name.rsplit_once('.').map(|(_, ending)| ending);
        bytes.starts_with(MARK) || ending.is_some_and(|it| it.eq_ignore_ascii_case(Self::ENDING))
    }

    /// Refuses a file by its size alone.
    pub fn check_size(bytes: u64) -> Result<(), String> {
        match bytes > Self::MAX_BYTES as u64 {
            true => Err(format!("it is over {} MiB", Self::MAX_BYTES >> 20)),
            false => Ok(()),
        }
    }

    /// A name for its file that every system takes, without the ending.
    pub fn file_stem(&self) -> String {
        let plain = |letter: char| {
            if letter.is_alphanumeric() {
                letter
            } else {
                '-'
            }
        };
        // Four bytes a letter must leave room within the 255 of a file's name.
        let stem = String::from_iter(self.name.chars().take(48).map(plain));
        format!("parlor-{}", stem.trim_matches('-'))
    }

    /// Its file, unless [`World::import`] would refuse that.
    pub fn export(&self, catalogue: &Catalogue) -> Result<Vec<u8>, String> {
        (kind_of(catalogue, &self.game)?.survey)(&self.parts)?;
        self.pack()
    }

    /// Its file, unless that is too large. Its game has not been asked whether it is sound.
    pub fn pack(&self) -> Result<Vec<u8>, String> {
        let parts = (self.parts.iter()).flat_map(|(key, bytes)| [key.as_bytes(), bytes]);
        let mut plain = Vec::new();
        for field in [self.game.as_bytes(), self.name.as_bytes()]
            .into_iter()
            .chain(parts)
        {
            plain.extend((field.len() as u32).to_le_bytes());
            plain.extend(field);
        }
        Self::check_size(plain.len() as u64)?;
        if self.parts.len() > MAX_PARTS {
            return Err(format!("it has over {MAX_PARTS} parts"));
        }
        let mut packer =
            GzEncoder::new([MARK, &FORMAT.to_le_bytes()].concat(), Compression::fast());
        let packed = packer.write_all(&plain).and_then(|()| packer.finish());
        let packed = packed.map_err(|error| error.to_string())?;
        Self::check_size(packed.len() as u64).map(|()| packed)
    }

    fn unpack(file: &[u8]) -> Result<Self, String> {
        let rest = match file.strip_prefix(MARK) {
            Some(rest) => rest,
            None if file.is_empty() => return Err("it is empty".to_owned()),
            None if MARK.starts_with(file) => return Err(CUT_SHORT.to_owned()),
            None => return Err("it is not a world that Parlor exported".to_owned()),
        };
        let (format, packed) = rest.split_first_chunk().ok_or(CUT_SHORT)?;
        let format = u16::from_le_bytes(*format);
        if format != FORMAT {
            return Err(format!(
                "it is in format {format}, and this version of Parlor reads {FORMAT}"
            ));
        }
        let mut plain = Vec::new();
        let mut unpacker = GzDecoder::new(packed).take(Self::MAX_BYTES as u64 + 1);
        (unpacker.read_to_end(&mut plain)).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => CUT_SHORT,
            _ => "it is damaged",
        })?;
        Self::check_size(plain.len() as u64).map_err(|reason| format!("unpacked, {reason}"))?;
        let (rest, damaged) = (&mut &plain[..], "it is damaged");
        let (game, name) = take_text(rest).zip(take_text(rest)).ok_or(damaged)?;
        let mut parts = Parts::new();
        while !rest.is_empty() {
            let (key, bytes) = take_text(rest).zip(take_field(rest)).ok_or(damaged)?;
            if parts.len() == MAX_PARTS {
                return Err(format!("it has over {MAX_PARTS} parts"));
            }
            parts.insert(key, bytes.to_vec());
        }
        Ok(Self { game, name, parts })
    }

    /// Reads an exported world, or makes one of another program's build. Its game has read every part.
    pub fn import(
        catalogue: &Catalogue,
        file_name: &str,
        file: &[u8],
    ) -> Result<(Self, Survey), String> {
        Self::check_size(file.len() as u64)?;
        let (stem, ending) = file_name.rsplit_once('.').unwrap_or((file_name, ""));
        let builder = catalogue.entries().iter().find_map(|entry| {
            let kind = entry.world.filter(|_| !file.starts_with(MARK))?;
            let takes = kind.builds.iter().any(|it| it.eq_ignore_ascii_case(ending));
            takes.then_some((entry.info.name, kind))
        });
        let mut world = match builder {
            Some((game, kind)) => Self {
                game: game.to_owned(),
                name: stem.to_owned(),
                parts: (kind.of_build)(file)?,
            },
            None => Self::unpack(file)?,
        };
        world.name = tidy_name(&world.name);
        world.game = catalogue.find(Some(&world.game))?.info.name.to_owned();
        let survey = (kind_of(catalogue, &world.game)?.survey)(&world.parts)?;
        Ok((world, survey))
    }
}
