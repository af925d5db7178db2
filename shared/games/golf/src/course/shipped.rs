//! The island: the course that is built in.

use super::Course;
use std::sync::LazyLock;

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../../../../assets/courses/island/", $name)))),*]
    };
}

const FILES: [(&str, &str); 19] = files![
    "island.course",
    "01-welcome-mat.hole",
    "02-cocktail-hour.hole",
    "03-camel-back.hole",
    "04-windmill.hole",
    "05-sandy-shores.hole",
    "06-speedway.hole",
    "07-looking-glass.hole",
    "08-rabbit-warren.hole",
    "09-loop-the-loop.hole",
    "10-flamingo-lagoon.hole",
    "11-jukebox.hole",
    "12-penny-arcade.hole",
    "13-leap-of-faith.hole",
    "14-shell-game.hole",
    "15-sandcastle.hole",
    "16-volcano.hole",
    "17-lighthouse.hole",
    "18-moon-shot.hole",
];

impl Course {
    /// It is built when it is first played, and every room and client in the program shares it.
    pub(crate) fn island() -> &'static Self {
        static ISLAND: LazyLock<Course> = LazyLock::new(Course::build_island);
        &ISLAND
    }

    pub(crate) fn build_island() -> Self {
        let built = Self::read(FILES[0].0, &mut |name| {
            let file = FILES.iter().find(|(held, _)| *held == name);
            Ok(file.ok_or("it is not built in")?.1.to_owned())
        });
        built.expect("the island's files are sound")
    }
}
