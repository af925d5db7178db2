//! Everything that a player can set. The stored text, its checks and the menu follow from this table.
//!
//! A key is part of the stored format: it is never renamed, and never given another meaning.

mod field;
mod stored;

pub use crate::graphics::{
    BounceChoice, CloudChoice, Edges, Overlay, Resolution, Shade, Switch, TierChoice, ViewDistance,
};
pub use crate::headset::{Movement, Pointing, Side, Turning};
pub use crate::presence::{Listening, Talking};
pub(crate) use field::choice;
pub use field::{Field, Kind, Pick, Value};
pub(crate) use stored::Stored;
pub use stored::explain;

/// A volume, from silent to loudest.
const VOLUME: Kind = Kind::Number {
    least: 0.0,
    most: 1.0,
    step: 0.1,
};

/// `auto`, and then the names in a table.
macro_rules! picks {
    ($table:expr $(, $part:tt)?) => {
        Kind::Choice(&const {
            let (mut words, mut at) = (["auto"; $table.len() + 1], 0);
            while at < $table.len() {
                words[at + 1] = $table[at]$(.$part)?;
                at += 1;
            }
            words
        })
    };
}

field::settings! {
    "Player" {
        /// What others see. The room names a player who has none.
        name: String = String::new(), "Name", Kind::Text { most: parlor_protocol::Name::MAX_CHARACTERS };
    }
    "Avatar" {
        /// One of the built-in ones.
        avatar: Pick = Pick(0), "Figure", picks!(parlor_avatar::NAMES);
        /// Their colour.
        clothes: Pick = Pick(0), "Clothes", picks!(parlor_avatar::CLOTHES, 0);
        /// Its colour, or that of fur or metal.
        skin: Pick = Pick(0), "Skin", picks!(parlor_avatar::SKINS, 0);
        /// The id of an uploaded avatar that is worn in place of that.
        upload: String = String::new(), "Upload", Kind::Text { most: 100 };
    }
    "Voice" {
        /// When the microphone is sent, once it is on.
        talking: Talking = Talking::Voice, "Talk", Talking::KIND;
        /// How soft a voice counts as speech.
        voice_sensitivity: f32 = 0.5, "Sensitivity", VOLUME;
        /// A microphone's name, or nothing for the system's own choice.
        microphone: String = String::new(), "Microphone", Kind::Text { most: 400 };
        /// Whose voices.
        listening: Listening = Listening::Nearby, "Hear", Listening::KIND;
        /// Of people's voices.
        voices_volume: f32 = 1.0, "Voices", VOLUME;
        /// Whether those who come very near fade out.
        personal_space: bool = true, "Personal space", Kind::Toggle;
        /// Whether shared cameras and screens are shown.
        pictures: bool = true, "Shared pictures", Kind::Toggle;
        /// Those who are louder, softer, muted or blocked, such as `ID=0.5 ID=1,muted,blocked`.
        people: String = String::new(), "People", Kind::Text { most: 12_000 };
    }
    "Comfort" {
        /// In a headset.
        movement: Movement = Movement::Smooth, "Movement", Movement::KIND;
        /// In a headset.
        turning: Turning = Turning::Snap, "Turning", Turning::KIND;
        /// Degrees of one snap turn.
        snap_angle: f32 = 30.0, "Snap angle", Kind::Number { least: 15.0, most: 90.0, step: 15.0 };
        /// Degrees a second of a smooth turn.
        turn_speed: f32 = 90.0, "Turn speed", Kind::Number { least: 30.0, most: 240.0, step: 30.0 };
        /// How far a headset's view narrows while it glides or turns smoothly.
        vignette: f32 = 0.7, "Vignette", Kind::Number { least: 0.0, most: 1.0, step: 0.1 };
        /// Measures the head's height, and lifts it to a standing one's.
        seated: bool = false, "Seated", Kind::Toggle;
        /// Metres that are added to the head's height, to make up for a wrong floor.
        height: f32 = 0.0, "Height", Kind::Number { least: -0.6, most: 0.6, step: 0.05 };
        /// The hand that acts. The other one walks.
        leading_hand: Side = Side::Right, "Leading hand", Side::KIND;
        /// What the pinch of a bare hand is aimed by.
        pointing: Pointing = Pointing::Hand, "Aim a pinch by", Pointing::KIND;
        /// Teleports and turns by snaps, whatever else is set, and a hit does not flash.
        reduced_motion: bool = false, "Reduced motion", Kind::Toggle;
    }
    "Controls" {
        /// How fast a stick or a thumb turns the view.
        stick_sensitivity: f32 = 1.0, "Stick speed", Kind::Number { least: 0.2, most: 3.0, step: 0.1 };
        /// How far the mouse turns it.
        mouse_sensitivity: f32 = 1.0, "Mouse speed", Kind::Number { least: 0.1, most: 5.0, step: 0.1 };
        /// Whether up looks down.
        invert_look: bool = false, "Invert up and down", Kind::Toggle;
        /// The share of a pad's stick's travel that is ignored, whichever way it is pushed.
        dead_zone: f32 = crate::devices::DEAD_ZONE, "Dead zone", Kind::Number { least: 0.0, most: 0.5, step: 0.02 };
        /// The power that a stick's tilt is raised to for looking. More gives finer aim near the middle.
        response_curve: f32 = 2.0, "Response curve", Kind::Number { least: 1.0, most: 3.0, step: 0.25 };
        /// How much a stick's or a thumb's aim is helped.
        aim_assist: f32 = 0.5, "Aim assist", Kind::Number { least: 0.0, most: 1.0, step: 0.25 };
        /// How strong every haptic effect is.
        haptics: f32 = 1.0, "Vibration", Kind::Number { least: 0.0, most: 1.5, step: 0.25 };
        /// The actions whose controls are not the usual ones, such as `primary=KeyF,PadWest view=KeyC`.
        bindings: String = String::new(), "Bindings", Kind::Text { most: 2000 };
    }
    "Display" {
        /// Multiplies the size of the menus, the HUD and names.
        text_size: f32 = 1.0, "Text size", Kind::Number { least: 0.8, most: 1.6, step: 0.1 };
        /// White text on solid black.
        high_contrast: bool = false, "High contrast", Kind::Toggle;
    }
    "Graphics" {
        /// The tier, which every `auto` below follows.
        quality: TierChoice = TierChoice::Auto, "Quality", TierChoice::KIND;
        /// How much of each view is drawn, and then stretched to fill it.
        resolution: Resolution = Resolution::Auto, "Resolution", Resolution::KIND;
        /// How far a world of blocks is drawn.
        view_distance: ViewDistance = ViewDistance::Usual, "View distance", ViewDistance::KIND;
        /// Of jagged edges.
        smoothing: Edges = Edges::Auto, "Smooth edges", Edges::KIND;
        /// The sun's.
        shadows: Shade = Shade::Auto, "Shadows", Shade::KIND;
        /// Seeing through portals.
        portal_views: Switch = Switch::Auto, "Portal views", Switch::KIND;
        /// Light and reflections from the picture of the sky.
        sky_light: Switch = Switch::Auto, "Sky light", Switch::KIND;
        /// Point and spot lights.
        lamps: Switch = Switch::Auto, "Lamps", Switch::KIND;
        /// Shade in corners.
        occlusion: Switch = Switch::Auto, "Corner shade", Switch::KIND;
        /// A haze around what is very bright.
        bloom: Switch = Switch::Auto, "Bloom", Switch::KIND;
        /// Eyes that adjust to the dark and the light.
        exposure: Switch = Switch::Auto, "Adapting eyes", Switch::KIND;
        /// Highlights that roll off.
        filmic: Switch = Switch::Auto, "Film curve", Switch::KIND;
        /// Sparks and motes.
        particles: Switch = Switch::Auto, "Particles", Switch::KIND;
        /// Depth that stays exact far away.
        reversed_depth: Switch = Switch::Auto, "Reversed depth", Switch::KIND;
        /// One pass for both eyes.
        multiview: Switch = Switch::Auto, "Multiview", Switch::KIND;
        /// Leaving out hidden blocks on the GPU.
        gpu_culling: Switch = Switch::Auto, "GPU culling", Switch::KIND;
        /// What is shown of the renderer's work.
        overlay: Overlay = Overlay::Off, "Figures", Overlay::KIND;
    }
    "Outdoors" {
        /// With their shadows.
        clouds: CloudChoice = CloudChoice::Auto, "Clouds", CloudChoice::KIND;
        /// The Milky Way and aurora.
        night_sky: Switch = Switch::Auto, "Milky Way and aurora", Switch::KIND;
        /// Falling rain and snow.
        precipitation: Switch = Switch::Auto, "Rain and snow", Switch::KIND;
        /// Wet surfaces, puddles and lying snow.
        wetness: Switch = Switch::Auto, "Wet and snowy ground", Switch::KIND;
        /// Fog that thins with height.
        fog: Switch = Switch::Auto, "Fog", Switch::KIND;
        /// Banks of fog, and shafts of light.
        shafts: Switch = Switch::Auto, "Light shafts", Switch::KIND;
        /// On water.
        waves: Switch = Switch::Auto, "Waves", Switch::KIND;
        /// Water that bends what is behind it.
        refraction: Switch = Switch::Auto, "Refraction", Switch::KIND;
        /// Water that mirrors what is in view.
        reflections: Switch = Switch::Auto, "Reflections", Switch::KIND;
        /// The net of light under water.
        caustics: Switch = Switch::Auto, "Caustics", Switch::KIND;
        /// Blades on turf.
        grass: Switch = Switch::Auto, "Grass", Switch::KIND;
        /// Multiplies the number of blades nearby.
        grass_density: f32 = 1.0, "Grass density", Kind::Number { least: 0.25, most: 2.0, step: 0.25 };
        /// Multiplies their height.
        grass_height: f32 = 1.0, "Grass height", Kind::Number { least: 0.5, most: 2.0, step: 0.25 };
        /// Sunlight through leaves.
        leaf_light: Switch = Switch::Auto, "Light through leaves", Switch::KIND;
        /// Shadows of distant land.
        far_shadows: Switch = Switch::Auto, "Far shadows", Switch::KIND;
        /// Sunlight that takes the colour of glass.
        tinted_shadows: Switch = Switch::Auto, "Coloured shadows", Switch::KIND;
        /// Glowing blocks as point lights.
        block_lights: Switch = Switch::Auto, "Block lights", Switch::KIND;
        /// Light from one surface on another.
        bounce: BounceChoice = BounceChoice::Auto, "Bounce light", BounceChoice::KIND;
    }
    "Camera" {
        /// Blur before and behind the middle of the view.
        depth_of_field: Switch = Switch::Auto, "Depth of field", Switch::KIND;
        /// Streaks when the view moves.
        motion_blur: Switch = Switch::Auto, "Motion blur", Switch::KIND;
        /// The sun's ghosts.
        flare: Switch = Switch::Auto, "Lens flare", Switch::KIND;
        /// Light beyond white, on a display that can show it.
        hdr: bool = false, "HDR", Kind::Toggle;
    }
    "Sound" {
        /// Of everything.
        volume: f32 = 0.8, "Volume", VOLUME;
        /// Of what happens in a game or a menu.
        effects_volume: f32 = 1.0, "Effects", VOLUME;
        /// Of a place's own noises.
        ambience_volume: f32 = 0.8, "Ambience", VOLUME;
        /// Of the music.
        music_volume: f32 = 0.7, "Music", VOLUME;
        /// Whether both ears get the same.
        mono: bool = false, "Mono", Kind::Toggle;
        /// Whether important sounds are also shown in words.
        captions: bool = false, "Captions", Kind::Toggle;
    }
}
