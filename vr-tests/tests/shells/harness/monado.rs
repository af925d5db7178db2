//! Monado, a real OpenXR runtime, whose headset and controllers are set over its remote driver.

use super::{Process, Screen, program, until};
use glam::{Quat, Vec2, Vec3};
use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

const PORT: u16 = 4242;
const PACKET_BYTES: usize = 376;

/// Where things are in the driver's packet.
const VIEWS: [usize; 2] = [8, 56];
const HEAD: usize = 104;
const HAS_VIEWS: usize = 132;
const HANDS: [usize; 2] = [136, 256];
/// And within a hand.
const TRIGGER: usize = 72;
const STICK: usize = 84;
const BARE: usize = 104;
const ACTIVE: usize = 105;
const B: usize = 110;

pub(crate) struct Monado {
    pub(crate) service: Process,
    remote: TcpStream,
    packet: [u8; PACKET_BYTES],
    home: TempDir,
    screen: Screen,
    percent: u32,
}

fn launcher(screen: &Screen, home: &TempDir, script: &str) -> Command {
    let folder = std::env::var_os("PARLOR_MONADO").expect("`cargo xtask test` provides Monado");
    let mut command = screen.command("sh");
    command.arg(PathBuf::from(folder).join(script));
    command
        .env("XDG_RUNTIME_DIR", home.path())
        .env("XDG_CONFIG_HOME", home.path());
    command
}

fn launch(
    screen: &Screen,
    home: &TempDir,
    percent: u32,
) -> (Process, TcpStream, [u8; PACKET_BYTES]) {
    let mut service = launcher(screen, home, "service");
    service.envs([("XRT_NO_STDIN", "1"), ("XRT_COMPOSITOR_FORCE_XCB", "1")]);
    let service =
        Process::start(service.env("XRT_COMPOSITOR_SCALE_PERCENTAGE", percent.to_string()));
    let socket = home.path().join("monado_comp_ipc");
    until(
        "Monado listens",
        || (socket.exists(), service.output()),
        |(listens, _)| *listens,
    );

    let connect = || TcpStream::connect(("127.0.0.1", PORT));
    let mut remote = until("its remote driver listens", connect, Result::is_ok).unwrap();
    let mut packet = [0; PACKET_BYTES];
    // It tells its state twice: as it is reset, and as it is now.
    (0..2).for_each(|_| remote.read_exact(&mut packet).unwrap());
    (service, remote, packet)
}

impl Monado {
    /// `percent` scales each eye's picture.
    pub(crate) fn start(percent: u32) -> Self {
        let (screen, home) = (Screen::start(), TempDir::new().unwrap());
        fs::create_dir(home.path().join("monado")).unwrap();
        let config = serde_json::json!({"active": "remote", "remote": {"version": 0, "port": PORT, "view_count": 2}});
        fs::write(
            home.path().join("monado/config_v0.json"),
            config.to_string(),
        )
        .unwrap();
        let (service, remote, mut packet) = launch(&screen, &home, percent);
        packet[..8].copy_from_slice(b"mndrmt3\0");
        HANDS.iter().for_each(|hand| packet[hand + ACTIVE] = 1);
        let mut monado = Self {
            service,
            remote,
            packet,
            home,
            screen,
            percent,
        };
        monado.place(HEAD, Vec3::Y * 1.6, Quat::IDENTITY);
        monado
    }

    /// Starts the service again after it was killed.
    pub(crate) fn restart(&mut self) {
        self.service.finish();
        fs::remove_file(self.home.path().join("monado_comp_ipc")).unwrap();
        (self.service, self.remote, _) = launch(&self.screen, &self.home, self.percent);
        self.set(0, &[]);
    }

    /// Runs `monado-ctl`, and gives what it prints.
    pub(crate) fn control(&self, arguments: &str) -> String {
        let folder = PathBuf::from(std::env::var_os("PARLOR_MONADO").unwrap());
        let unpacked = Some(folder.join("usr/bin/monado-ctl")).filter(|program| program.exists());
        let mut command = launcher(&self.screen, &self.home, "run");
        command.arg(unpacked.unwrap_or("monado-ctl".into()));
        let output = command.args(arguments.split_whitespace()).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// Takes the controllers from the client, as a system's menu does, or gives them back.
    pub(crate) fn toggle_input(&self) {
        let clients = self.control("");
        let line = clients.lines().find(|line| line.contains("Parlor"));
        let id = line.and_then(|line| line.split_whitespace().nth(1));
        self.control(&format!("-i {}", id.expect(&clients)));
    }

    /// Presses a key in the client's window.
    pub(crate) fn press(&self, key: &str) {
        let line =
            format!("search --sync --onlyvisible --name ^Parlor$ windowfocus --sync key {key}");
        self.screen.xdotool(&line);
    }

    /// The command that starts a client with no headset.
    pub(crate) fn flat_parlor(&self) -> Command {
        self.screen.parlor()
    }

    /// The command that starts the client, with both validation layers. With `trace`, it prints
    /// every call to OpenXR.
    pub(crate) fn parlor(&self, trace: bool) -> Command {
        let mut command = launcher(&self.screen, &self.home, "run");
        let layers = [
            "XR_APILAYER_LUNARG_core_validation",
            "XR_APILAYER_LUNARG_api_dump",
        ];
        command.env(
            "XR_ENABLE_API_LAYERS",
            layers[..=usize::from(trace)].join(":"),
        );
        command
            .env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")
            .env("VK_LOADER_DEBUG", "layer");
        command.env("XR_CORE_VALIDATION_EXPORT_TYPE", "text");
        command.arg(program("parlor")).arg("--vr");
        command
    }

    /// The layers leave the exit code alone, so their words are looked for.
    #[track_caller]
    pub(crate) fn assert_valid(output: &str) {
        assert!(
            output.contains("Insert instance layer \"VK_LAYER_KHRONOS_validation\""),
            "no Vulkan validation"
        );
        let words = [
            "VALID_ERROR",
            "Validation Error",
            "GPU error",
            "refused the bindings",
            "No VR",
        ];
        let lines: Vec<_> = output.lines().collect();
        if let Some(index) = lines
            .iter()
            .position(|line| words.iter().any(|word| line.contains(word)))
        {
            panic!("{}", lines[index..lines.len().min(index + 12)].join("\n"));
        }
    }

    fn set(&mut self, offset: usize, numbers: &[f32]) {
        let bytes: Vec<_> = numbers
            .iter()
            .flat_map(|number| number.to_le_bytes())
            .collect();
        self.packet[offset..][..bytes.len()].copy_from_slice(&bytes);
        self.remote.write_all(&self.packet).unwrap();
    }

    fn place(&mut self, offset: usize, at: Vec3, rotation: Quat) {
        self.set(offset, &[&rotation.to_array()[..], &at.to_array()].concat());
    }

    /// An eye relative to the head, with its left, right, lower and upper tangents.
    pub(crate) fn set_eye(
        &mut self,
        eye: usize,
        at: Vec3,
        rotation: Quat,
        [left, right, down, up]: [f32; 4],
    ) {
        self.packet[HAS_VIEWS] = 1;
        self.set(VIEWS[eye], &[left, right, up, down].map(f32::atan));
        self.place(VIEWS[eye] + 16, at, rotation);
    }

    /// Which controllers are on, and which hands are tracked.
    pub(crate) fn set_sources(&mut self, controllers: [bool; 2], bare: [bool; 2]) {
        for (side, hand) in HANDS.into_iter().enumerate() {
            self.packet[hand + ACTIVE] = controllers[side].into();
            self.packet[hand + BARE] = bare[side].into();
        }
        self.set(0, &[]);
    }

    pub(crate) fn place_head(&mut self, at: Vec3, rotation: Quat) {
        self.place(HEAD, at, rotation);
    }

    pub(crate) fn place_right_hand(&mut self, at: Vec3, rotation: Quat) {
        self.place(HANDS[1], at, rotation);
    }

    pub(crate) fn pull_trigger(&mut self, pulled: bool) {
        self.set(HANDS[1] + TRIGGER, &[pulled.into()]);
    }

    pub(crate) fn press_b(&mut self, pressed: bool) {
        self.packet[HANDS[1] + B] = pressed.into();
        self.set(0, &[]);
    }

    /// Up is +1, as in OpenXR.
    pub(crate) fn tilt_left_stick(&mut self, tilt: Vec2) {
        self.set(HANDS[0] + STICK, &tilt.to_array());
    }
}
