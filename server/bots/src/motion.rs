//! A recording of a head and two hands, and a bot's replay of it.

use anyhow::{Context, Result, bail, ensure};
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use parlor_protocol::Tracking;
use parlor_space::{Pose, wrap_angle};
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

/// Over an hour at 90 Hz.
const MAX_BYTES: u64 = 128 * 1024 * 1024;
const PARTS: [&str; 3] = ["head", "left", "right"];
const NUMBERS: [&str; 7] = ["x", "y", "z", "qx", "qy", "qz", "qw"];

/// Poses of the head, left and right hand, by seconds from the first.
#[derive(Debug, PartialEq)]
pub struct Motion(Vec<(f64, [Pose; 3])>);

impl Motion {
    /// Poses that are `rate` to the second, of which there must be two or more.
    pub fn sampled(rate: f64, poses: impl Iterator<Item = [Pose; 3]>) -> Self {
        let times = (0..).map(|index| f64::from(index) / rate);
        let samples: Vec<_> = times.zip(poses).collect();
        assert!(samples.len() >= 2, "motion needs two samples");
        Self(samples)
    }

    /// Reads a CSV file, or says what is wrong with it.
    pub fn read(file: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        std::fs::File::open(file)?
            .take(MAX_BYTES + 1)
            .read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= MAX_BYTES, "it is over 128 MiB");
        Self::parse(&decode_text(&bytes))
    }

    /// Reads CSV whose header names `t_ms`, `head_x` … `right_qw`, in any order among others.
    fn parse(text: &str) -> Result<Self> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let is_header = |line: &str| {
            ["t_ms", "head_x"]
                .iter()
                .all(|name| plain(line).contains(name))
        };
        let mut lines = text
            .lines()
            .zip(1..)
            .skip_while(|(line, _)| !is_header(line));
        let (header, number) = lines
            .next()
            .context("no header line has the columns t_ms and head_x")?;
        // Left out here, because the reader would count lines wrongly if it passed over them.
        let rows = lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
        let header = (header.trim_start_matches('#'), number);
        let (table, numbers): (Vec<_>, Vec<u32>) = [header].into_iter().chain(rows).unzip();
        let delimiter = [',', ';', '\t', '|']
            .into_iter()
            .max_by_key(|mark| table[0].matches(*mark).count());
        let table = table.join("\n");
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(delimiter.map_or(b',', |mark| mark as u8))
            .flexible(true)
            .from_reader(table.as_bytes());

        let header: Vec<_> = reader.headers()?.iter().map(plain).collect();
        let parts = PARTS
            .iter()
            .flat_map(|part| NUMBERS.map(|number| format!("{part}_{number}")));
        let columns = ["t_ms".to_owned()].into_iter().chain(parts).map(|name| {
            header
                .iter()
                .position(|found| *found == name)
                .with_context(|| format!("it has no column {name}"))
        });
        let columns = columns.collect::<Result<Vec<_>>>()?;

        let mut samples: Vec<(f64, [Pose; 3])> = Vec::new();
        for row in reader.records() {
            let row = row?;
            let line = numbers[row.position().map_or(1, csv::Position::line) as usize - 1];
            if row.iter().all(|cell| cell.trim().is_empty())
                || row.iter().map(plain).eq(header.iter().cloned())
            {
                continue;
            }
            let sample = sample(&row, &columns, &header).with_context(|| format!("line {line}"))?;
            ensure!(
                samples.last().is_none_or(|last| last.0 < sample.0),
                "line {line}: t_ms is {:?}, which is no later than the row before",
                &row[columns[0]]
            );
            samples.push(sample);
        }
        ensure!(samples.len() >= 2, "it needs at least two rows");
        let start = samples[0].0;
        samples.iter_mut().for_each(|sample| sample.0 -= start);
        Ok(Self(samples))
    }

    /// The poses at any time, playing there and back for ever.
    pub fn at(&self, seconds: f64) -> [Pose; 3] {
        let length = self.length();
        let time = length - (seconds.rem_euclid(2.0 * length) - length).abs();
        let next = self
            .0
            .partition_point(|(at, _)| *at <= time)
            .clamp(1, self.0.len() - 1);
        let ((from, before), (until, after)) = (&self.0[next - 1], &self.0[next]);
        let share = ((time - from) / (until - from)) as f32;
        [0, 1, 2].map(|part| {
            let (a, b) = (before[part], after[part]);
            Pose::new(
                a.position.lerp(b.position, share),
                a.rotation.lerp(b.rotation, share),
            )
        })
    }

    /// Seconds from the first pose to the last.
    pub fn length(&self) -> f64 {
        self.0[self.0.len() - 1].0
    }
}

/// UTF-8, or the UTF-16 that spreadsheets call "Unicode text".
fn decode_text(bytes: &[u8]) -> String {
    let wide = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(
            &rest
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(unit)
                .collect::<Vec<_>>(),
        )
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8_lossy(rest).into_owned(),
    }
}

/// A column's name, whatever its case and spacing.
fn plain(name: &str) -> String {
    name.trim()
        .trim_matches('"')
        .to_lowercase()
        .replace([' ', '-'], "_")
}

fn sample(
    row: &csv::StringRecord,
    columns: &[usize],
    header: &[String],
) -> Result<(f64, [Pose; 3])> {
    let mut numbers = Vec::new();
    for column in columns {
        let cell = row.get(*column).unwrap_or_default().trim();
        // In the time, a comma before three digits could as well be a thousands separator.
        let ambiguous = numbers.is_empty()
            && cell
                .rsplit_once(',')
                .is_some_and(|(_, tail)| tail.len() == 3);
        match cell
            .replace(',', ".")
            .replace('\u{2212}', "-")
            .parse::<f64>()
        {
            Ok(number) if number.is_finite() && !ambiguous => numbers.push(number),
            _ => bail!(
                "{} is {cell:?}, which is not a plain number",
                header[*column]
            ),
        }
    }
    let mut poses = [Pose::default(); 3];
    for ((pose, part), values) in poses
        .iter_mut()
        .zip(PARTS)
        .zip(numbers[1..].as_chunks::<7>().0)
    {
        let [x, y, z, qx, qy, qz, qw] = values.map(|value| value as f32);
        let read = Pose::new(Vec3::new(x, y, z), Quat::from_xyzw(qx, qy, qz, qw));
        *pose = read
            .checked()
            .with_context(|| format!("the {part} pose is no position and rotation"))?;
    }
    Ok((numbers[0] / 1000.0, poses))
}

/// One bot's way through a recording.
pub struct Replay {
    motion: Arc<Motion>,
    offset: f64,
    heading: f32,
    head: Option<Vec2>,
}

impl Replay {
    /// Any number of bots are spread evenly over the recording and the compass.
    pub fn new(motion: Arc<Motion>, number: u16) -> Self {
        Self {
            offset: crate::spread(number) * 2.0 * motion.length(),
            heading: wrap_angle(f32::from(number) * 2.399_963),
            head: None,
            motion,
        }
    }

    /// The head and hands at a time, turned to this bot's heading.
    pub fn at(&self, now: f64) -> [Pose; 3] {
        let turn = Pose::new(Vec3::ZERO, Quat::from_rotation_y(self.heading));
        self.motion.at(self.offset + now).map(|pose| turn * pose)
    }

    /// Moves on to a time.
    pub(crate) fn advance(&mut self, now: f64) -> Stance {
        let poses = self.motion.at(self.offset + now);
        let beneath_head = poses[0].position.with_y(0.0);
        let [head, left, right] =
            poses.map(|pose| Some(Pose::new(pose.position - beneath_head, pose.rotation)));
        let before = self.head.replace(beneath_head.xz());
        Stance {
            heading: self.heading,
            shift: before.map_or(Vec2::ZERO, |before| beneath_head.xz() - before),
            tracking: Tracking {
                head,
                left,
                right,
                left_leads: false,
                ..Tracking::default()
            },
        }
    }
}

/// One moment of a replay.
pub(crate) struct Stance {
    pub(crate) heading: f32,
    /// How far the head has moved over the floor since the last one, in the rig's axes.
    pub(crate) shift: Vec2,
    pub(crate) tracking: Tracking,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn recording() -> String {
        let header = PARTS
            .iter()
            .flat_map(|part| NUMBERS.map(|number| format!("{part}_{number}")));
        let row =
            |time: u32, x: f32| format!("{time}{}\n", format!(",{x:.1},1.5,0,0,0,0,1").repeat(3));
        format!(
            "t_ms,{}\n{}{}",
            header.collect::<Vec<_>>().join(","),
            row(500, 0.0),
            row(1500, 2.0)
        )
    }

    #[test]
    fn a_recording_plays_there_and_back() {
        let motion = Motion::parse(&recording()).unwrap();
        let xs = [0.0, 0.25, 1.0, 1.5, 2.25].map(|seconds| motion.at(seconds)[0].position.x);
        assert_eq!(xs, [0.0, 0.5, 2.0, 1.0, 0.5]);
    }

    #[test]
    fn a_spreadsheets_copy_reads_like_the_original() {
        let saved = recording()
            .to_uppercase()
            .replace(',', ";")
            .replace('.', ",")
            .replace('\n', "\r\n;;\r\n\r\n");
        let saved = format!("\u{feff}My recording\r\n{saved}");
        let wide: Vec<_> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [saved.as_bytes(), &wide] {
            assert_eq!(
                Motion::parse(&decode_text(bytes)).unwrap(),
                Motion::parse(&recording()).unwrap()
            );
        }
    }

    #[test]
    fn a_faulty_recording_is_refused_with_its_line_and_cause() {
        let cause = |from: &str, to: &str| {
            format!(
                "{:#}",
                Motion::parse(&recording().replacen(from, to, 1)).unwrap_err()
            )
        };
        assert_eq!(
            cause("2.0", "NaN"),
            "line 3: head_x is \"NaN\", which is not a plain number"
        );
        assert_eq!(
            cause("1500", "500"),
            "line 3: t_ms is \"500\", which is no later than the row before"
        );
        assert_eq!(
            cause(",0,0,0,1", ",0,0,0,0"),
            "line 2: the head pose is no position and rotation"
        );
        assert_eq!(cause("left_qw", "other"), "it has no column left_qw");
    }
}
