//! Survival worlds' files, whose saves are in format 2.

use super::frozen::{assert_as_recorded, sample};
use parlor_catalogue::catalogue;
use parlor_catalogue::voxel::saves::{Tableau, edited};
use parlor_catalogue::voxel::{Command, Critter, Hardships, Plan};
use parlor_play::{Controls, Parts, Rehearsal, Viewer, Viewpoint, Walk};
use parlor_protocol::{PlayerKey, Setup};
use parlor_scene::{Kit, Scene, Ware};
use parlor_voxels::{Block, WorldType};
use parlor_worlds::World;

const CHEST: [i32; 3] = [2, 0, 0];
const FURNACE: [i32; 3] = [-2, 0, 0];
/// The kinds of entity that a stack on the ground and a gate to the underworld are sent as.
const LOOT: u8 = 12;
const GATE: u8 = 16;

/// With its player in it.
fn open(parts: &Parts) -> Rehearsal {
    let mut party = Rehearsal::new(&catalogue(), "voxel", Setup::default()).unwrap();
    for (key, bytes) in parts {
        party.saves.put("voxel", key, bytes.clone());
    }
    party.join("Ada", false);
    party.run(15);
    party
}

fn act(party: &mut Rehearsal, command: Command) {
    party.seat(0).command(&command).unwrap();
    party.run(5);
    assert_eq!(party.seat(0).poll_refusal(), None, "{command:?}");
}

fn camp() -> Result<Tableau, String> {
    let mut plan = Plan::new(7, WorldType::Flat);
    plan.survival = Some(Hardships {
        hunger: false,
        ..Hardships::ALL
    });
    let mut camp = Tableau::new(plan, 2.3);
    let carried = [
        ("fire_striker", 1),
        ("iron_helmet", 1),
        ("oak_log", 20),
        ("iron_ore", 9),
        ("coal", 5),
        ("bread", 3),
    ];
    camp.player(PlayerKey([0; 16]).id(), [0; 3], &carried)?;
    camp.fill(CHEST, CHEST, Block::CHEST);
    camp.fill(FURNACE, FURNACE, Block::FURNACE);
    camp.fill([-1, -1, -3], [2, 3, -3], Block::OBSIDIAN);
    camp.fill([0, 0, -3], [1, 2, -3], Block::AIR);
    camp.fill([70, 0, -70], [72, 1, -70], Block::GOLD_BLOCK);
    // A pen, so that the animals stay near.
    camp.fill([3, 0, 3], [7, 3, 7], Block::SUNSTONE);
    camp.fill([4, 0, 4], [6, 2, 6], Block::AIR);
    camp.creature("duck", [4, 0, 4])?;
    camp.creature("pig/young", [6, 0, 6])?;
    camp.loot(&[("arrow", 30), ("stick", 2)], [-6, 0, 5])?;
    Ok(camp)
}

/// The camp, after its player has lit the gate and the furnace, filled the chest and left.
fn file() -> Vec<u8> {
    let parts = camp().unwrap().parts();
    let mut party = open(&parts);
    for command in [
        Command::Apply([0, 0, -3]),
        Command::Send(1),
        Command::Use(CHEST),
        Command::Send(2),
        Command::Use(FURNACE),
        Command::Send(3),
        Command::Send(4),
        Command::Shut,
        Command::Move([5, 20], 2),
        Command::Select(5),
    ] {
        act(&mut party, command);
    }
    packed("Camp", parts, party)
}

/// What the player leaves of a world that began as these parts.
fn packed(name: &str, mut parts: Parts, mut party: Rehearsal) -> Vec<u8> {
    party.seat(0).leave();
    party.run(5);
    let tracts = (0..16).map(|nth| format!("edits/0/{}/{}", nth % 4 - 2, nth / 4 - 2));
    for key in Vec::from_iter(parts.keys().cloned().chain(tracts)) {
        let saved = party.saves.get("voxel", &key);
        parts.extend(saved.map(|bytes| (key, bytes.to_vec())));
    }
    let (game, name) = ("voxel".to_owned(), name.to_owned());
    World { game, name, parts }.pack().unwrap()
}

fn kit(party: &mut Rehearsal, scene: &mut Scene) -> Kit {
    let (viewpoint, aspect) = (Viewpoint::FirstPerson, 1.0);
    scene.begin_frame();
    party.seat(0).draw(Viewer { viewpoint, aspect }, scene);
    scene.hud.kit.clone().unwrap()
}

fn stacks(place: &str, wares: &[Ware]) -> Vec<String> {
    let filled = wares.iter().enumerate().filter(|(_, it)| it.count > 0);
    Vec::from_iter(
        filled
            .map(|(slot, it)| format!("{place} {slot}: {} {}, {:.3?}", it.count, it.name, it.left)),
    )
}

#[test]
fn a_released_survival_world_has_its_blocks_creatures_stores_gate_and_player() {
    let name = "survival-2.world";
    let (world, survey) = World::import(&catalogue(), "", &sample(name, file)).unwrap();
    let options = String::from_utf8(survey.setup.options).unwrap();
    let mut found = vec![world.name, survey.about, options];
    for (key, bytes) in &world.parts {
        let edits = edited(key, bytes).unwrap();
        let (count, first) = (edits.len(), edits.iter().min());
        found.push(format!("{key}: {count} edits from {first:?}"));
    }

    let (mut party, mut scene) = (open(&world.parts), Scene::default());
    let seat = party.seat(0);
    let (feet, entities) = (seat.rig().unwrap().origin, seat.world().unwrap());
    found.push(format!("at {:.2?}", feet.metres()));
    let (loot, gates) = (entities.count(LOOT), entities.count(GATE));
    found.push(format!("{loot} stacks on the ground, {gates} gate"));
    for (_, critter) in entities.all::<Critter>() {
        if critter.place.minus(feet).length() < 10.0 {
            let mut words = Vec::new();
            parlor_protocol::Record::write(&critter, &mut words);
            found.push(format!("creature {}, young {}", words[0], critter.young));
        }
    }

    let own = kit(&mut party, &mut scene);
    let pack = own.pack.unwrap();
    found.push(format!("holds slot {}", own.held));
    found.extend((own.meters.iter()).map(|meter| format!("{} {}", meter.name, meter.left)));
    for (place, wares) in [
        ("hand", &own.slots),
        ("bag", &pack.bag),
        ("worn", &pack.worn),
    ] {
        found.extend(stacks(place, wares));
    }
    for (place, at) in [("chest", CHEST), ("furnace", FURNACE)] {
        act(&mut party, Command::Use(at));
        let pack = kit(&mut party, &mut scene).pack.unwrap();
        found.extend(stacks(place, &pack.store.as_ref().unwrap().slots));
    }
    assert_as_recorded(name, &found);
}

fn cat(party: &mut Rehearsal) -> (u32, Critter) {
    let seat = party.seat(0);
    let feet = seat.rig().unwrap().origin;
    let all = seat.world().unwrap().all::<Critter>();
    let gap = |(_, it): &(u32, Critter)| it.place.minus(feet).length() as u32;
    all.min_by_key(gap).unwrap()
}

/// A player with a bed, a cat that has been told to sit, and a deadly pit at their right hand.
fn home() -> Vec<u8> {
    let plan = Plan {
        survival: Some(Hardships::ALL),
        ..Plan::new(7, WorldType::Flat)
    };
    let mut home = Tableau::new(plan, 0.3);
    let carried = [("raw_fish", 3), ("bed", 1)];
    home.player(PlayerKey([0; 16]).id(), [0; 3], &carried)
        .unwrap();
    home.fill([2, -40, 0], [4, -1, 0], Block::AIR);
    home.creature("cat", [-2, 0, 0]).unwrap();
    let parts = home.parts();
    let mut party = open(&parts);
    let (offer, bed) = (Command::Offer(cat(&mut party).0), [0, 0, -5]);
    (0..4).for_each(|_| act(&mut party, offer));
    act(&mut party, Command::Select(1));
    act(&mut party, Command::Place(bed, Block::BED.with_state(2)));
    party.seat(0).command(&Command::Use(bed)).unwrap();
    party.run(5);
    packed("Home", parts, party)
}

#[test]
fn a_released_survival_world_keeps_a_players_pet_and_brings_them_back_at_their_bed() {
    let file = sample("survival-home-2.world", home);
    let mut party = open(&World::import(&catalogue(), "", &file).unwrap().0.parts);
    let (number, pet) = cat(&mut party);
    assert!(pet.tame && pet.sitting);
    act(&mut party, Command::Offer(number));
    assert!(!cat(&mut party).1.sitting);

    // Nothing hurts someone who has only just come.
    party.run(300);
    for (way, ticks) in [(glam::Vec2::X, 30), (glam::Vec2::ZERO, 300)] {
        party.seat(0).hold(Controls {
            walk: Walk::Across(way),
            ..Controls::default()
        });
        party.run(ticks);
    }
    let [x, y, z] = party.seat(0).rig().unwrap().origin.metres();
    assert!(
        x.abs() < 2.0 && y >= 0.0 && (-7.0..-3.0).contains(&z),
        "{x} {y} {z}"
    );
}
