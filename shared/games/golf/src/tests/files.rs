//! Hosts' courses as text: sound ones, as people save them, and faulty ones.

use super::import;
use crate::ball::Roll;
use crate::course::Course;
use crate::view::Island;
use glam::Vec3;
use parlor_play::Random;

const HOLE: &str = "format 1
name Café Corner
par 3
lane 0,-0.5 0,4~1 3,4 width=1.2   # A dog-leg.
sand 0,2 0.5
tee 0,0
cup 2.4,4
prop palm -2,2
";

fn build(bytes: &[u8]) -> Result<Course, String> {
    Course::unpack(&import(&[("mine.hole", bytes)])?.bytes)
}

/// The text of each block of the manual that begins with a comment naming its file.
fn manuals_files() -> Vec<(&'static str, &'static [u8])> {
    let blocks = include_str!("../../../../../docs/golf.md").split("```text\n# ");
    let file = |block: &'static str| {
        let (name, rest) = block.split_once('\n')?;
        Some((name, rest.split_once("```")?.0.as_bytes()))
    };
    blocks.skip(1).filter_map(file).collect()
}

#[test]
fn the_manuals_course_is_sound_and_is_described() {
    let expected = "It is the golf course “Back Garden”: 2 holes, par 6.
  1. The Corner, par 3
  2. The Corner, par 3";
    assert_eq!(import(&manuals_files()).unwrap().description, expected);
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let seen = |bytes: &[u8]| {
        let hole = build(bytes).unwrap().holes.remove(0);
        let facets = hole.collider.facets.len();
        (hole.name.to_lowercase(), hole.tee, hole.cup, facets)
    };
    let wide = format!("\u{feff}{HOLE}");
    let wide = Vec::from_iter(wide.encode_utf16().flat_map(u16::to_le_bytes));
    let texts = [
        format!("\u{feff}{HOLE}"),
        HOLE.replace('\n', "\r\n"),
        HOLE.replace('\n', "\r"),
        HOLE.replace('\n', " \t\n\n  "),
        HOLE.replace(',', ", ").replace('=', " = "),
        HOLE.replace("tee ", "tee\u{a0}"),
        HOLE.replace("Café Corner", "“Café Corner”"),
        HOLE.replace("Corner", "Corner\t# Mine."),
        HOLE.replace(
            "prop palm",
            "define Étoile\nbox 0,0 1 red\nend\nprop ÉTOILE",
        ),
        HOLE.to_uppercase(),
        format!("# Mine\n\n{}", HOLE.trim_end()),
    ];
    for bytes in texts.map(String::into_bytes).iter().chain([&wide]) {
        assert_eq!(seen(bytes), seen(HOLE.as_bytes()));
    }
}

#[test]
fn a_faulty_hole_is_refused_with_its_file_line_and_cause() {
    let hills = "hill 0,1 0.3 0.01\n".repeat(17);
    let forest = "prop grove 9,0 around=40\n".repeat(4);
    let forest = format!("define grove\nball 1,0 0.1 red around=40\nend\n{forest}");
    for (old, new, fault) in [
        ("format 1", "format 2", ", line 1: it is in format 2"),
        ("format 1\n", "", ", line 1: the first line must be"),
        ("par 3", "par three", ", line 3: the par must be a number"),
        ("par 3", "par NaN", ", line 3: the par must be from 1 to 9"),
        ("par 3", "par 2.5", ", line 3: the par must be a whole"),
        ("width=1.2", "widht=1", ", line 4: lane takes no “widht=1”"),
        ("0,4~1", "0,4~0.2", ", line 4: a bend is too tight"),
        ("0,-0.5", "0,-500", ", line 4: each part of a point must be"),
        ("sand 0,2", "snad 0,2", ", line 5: “snad” is no statement"),
        ("sand 0,2", "sand 9,2", ", line 5: it is on no floor"),
        (
            "sand 0,2 0.5",
            "green 0,0 1,1 1,0 0,1",
            ", line 5: its outline crosses",
        ),
        ("tee 0,0", "tee 5,0", ", line 6: the tee is on no green"),
        ("cup 2.4,4", "cup 2.99,4", ", line 7: the cup needs level"),
        ("cup 2.4,4", "", ": the hole has no cup"),
        ("palm", "oak", ", line 8: “oak” is no prop; there are palm"),
        (
            "prop palm -2,2",
            "spin car 2,2 seconds=0.5",
            ", line 8: it moves at",
        ),
        ("prop palm -2,2", "define x", ", line 8: this define has no"),
        ("prop palm -2,2", &hills, ", line 24: a hole has at most 16"),
        ("prop palm -2,2", &forest, ": the course has over 120000"),
        (HOLE, "", ": it is empty"),
    ] {
        let refusal = build(HOLE.replace(old, new).as_bytes()).err().unwrap();
        assert!(
            refusal.starts_with(&format!("mine.hole{fault}")),
            "{refusal}"
        );
    }
}

#[test]
fn a_rounded_corner_that_goes_straight_back_is_read_as_a_sharp_one() {
    let facets = |line: String| {
        let course = build(format!("{HOLE}{line}").as_bytes());
        course.map(|course| course.holes[0].collider.facets.len())
    };
    for line in ["wall 0,1 0,3~1 0,2", "lane 6,1 6,3~1 6,2"] {
        assert_eq!(facets(line.to_owned()), facets(line.replace("~1", "")));
    }
}

#[test]
fn a_faulty_course_names_the_file_that_is_at_fault() {
    let many = "hole a.hole\n".repeat(19);
    for (lines, fault) in [
        ("hole b.hole", "c.course, line 3: b.hole: there is no such"),
        ("hole bad.hole", "bad.hole, line 2: a name has from 1 to 40"),
        ("hole c.course", "c.course, line 3: “hole” is no statement"),
        (
            "hole a.hole 0,0\nhole a.hole 1,1",
            "c.course: holes 1 and 2 overlap",
        ),
        (&many, "c.course, line 21: a course has at most 18 holes"),
        ("", "c.course: a course needs a name and at least one hole"),
    ] {
        let course = format!("format 1\nname Mine\n{lines}");
        let files = [
            ("c.course", course.as_str()),
            ("a.hole", HOLE),
            ("bad.hole", "format 1\nname"),
        ];
        let refusal = import(&files.map(|(name, text)| (name, text.as_bytes())));
        assert!(
            refusal.as_ref().unwrap_err().starts_with(fault),
            "{refusal:?}"
        );
    }
}

#[test]
fn a_hole_with_a_slip_of_the_pen_is_refused_or_can_be_drawn_and_played() {
    let holes = [
        include_str!("../../../../../assets/courses/island/09-loop-the-loop.hole"),
        include_str!("../../../../../assets/courses/island/08-rabbit-warren.hole"),
        include_str!("../../../../../assets/courses/island/07-looking-glass.hole"),
        include_str!("../../../../../assets/courses/island/17-lighthouse.hole"),
    ];
    let (mut random, mut sound) = (Random::new(2), 0);
    for text in holes.iter().cycle().take(160) {
        let mut words = Vec::from_iter(text.split_inclusive([' ', ',', '\n', '=']));
        let [a, b] = [(); 2].map(|()| random.below(words.len() as u32) as usize);
        let others = ["", "0,", "0 ", "-29,", "1e-30 ", "\n", words[b]];
        words[a] = others[random.below(others.len() as u32) as usize];
        let Ok(course) = build(words.concat().as_bytes()) else {
            continue;
        };
        sound += 1;
        let hole = &course.holes[0];
        let mut roll = Roll::new(hole.tee, Vec3::NEG_Z * 4.0, 0);
        roll.finish(hole);
        assert!(roll.position.is_finite());
        if sound % 4 == 0 {
            let vertices = Island::bake(&course).whole.vertices;
            assert!(
                vertices
                    .iter()
                    .all(|at| (at.position + at.tint).is_finite())
            );
        }
    }
    assert!((20..140).contains(&sound), "{sound}");
}
