//! The saves as a whole world, for the picker, for files and for `parlor-server check`.

use super::{HEADER, check, describe, of_edits, portrait, read_header};
use crate::Plan;
use parlor_play::{Parts, Survey, WorldKind};
use parlor_protocol::Tick;
use parlor_voxels::{Build, WorldType};

/// Two solid cubes of 256 blocks a side, which take 128 MiB in a room. A small file can hold far more.
const MAX_EDITS: usize = 1 << 25;
/// Blocks that wait for a tick, chests, loose stacks and creatures, together.
const MAX_DUE: usize = 1 << 20;

pub(crate) const KIND: WorldKind = WorldKind {
    survey,
    portray: portrait::paint,
    builds: &["vox", "schem", "schematic"],
    of_build: |file| {
        let build = Build::read(file).map_err(|fault| fault.to_string())?;
        let saves = of_edits(Plan::new(0, WorldType::Imported), build.edits()).into_iter();
        Ok(saves
            .filter_map(|(key, bytes)| Some((key, bytes?)))
            .collect())
    },
};

fn survey(parts: &Parts) -> Result<Survey, String> {
    let header = parts.get(HEADER).ok_or("nobody has been in it yet")?;
    let (mut edits, mut due) = (0, 0);
    for (key, bytes) in parts {
        let counts = check(key, bytes)?;
        (edits, due) = (edits + counts.0, due + counts.1);
        if edits > MAX_EDITS {
            return Err(format!("it has over {MAX_EDITS} edits"));
        } else if due > MAX_DUE {
            return Err(format!(
                "it has over {MAX_DUE} chests, stacks, creatures and blocks that are about to flow"
            ));
        }
    }
    let plural = if edits == 1 { "" } else { "s" };
    Ok(Survey {
        setup: read_header(header, Tick(0))?.0.setup(),
        about: format!("{}, {edits} edit{plural}", describe(header)?),
    })
}
