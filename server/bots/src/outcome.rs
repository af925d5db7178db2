//! What a bot has seen.

use parlor_play::Tally;
use parlor_protocol::Transport;

/// What one bot has seen.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// Whether it got a seat.
    pub joined: bool,
    /// Why it could not join, or could not stay.
    pub trouble: Option<String>,
    /// How its bytes travelled.
    pub transport: Option<Transport>,
    /// What its seat counted.
    pub tally: Tally,
    /// Of messages and Parlor's framing, without the transport's own.
    pub bytes_down: u64,
    /// The same, to the server.
    pub bytes_up: u64,
    /// Its own ticks, in each of which it sent its inputs.
    pub ticks: u64,
    /// How long it has been seated.
    pub seconds: f64,
    /// Each time that it was without its room: the seconds from its last packet to its new seat.
    pub outages: Vec<f64>,
}

impl Outcome {
    /// What it has seen since it had seen `earlier`.
    pub fn since(&self, earlier: &Self) -> Self {
        let (now, then) = (self.tally, earlier.tally);
        let mut tally = now;
        tally.snapshots -= then.snapshots;
        tally.corrections -= then.corrections;
        tally.company -= then.company;
        tally.poses -= then.poses;
        Self {
            tally,
            bytes_down: self.bytes_down - earlier.bytes_down,
            bytes_up: self.bytes_up - earlier.bytes_up,
            ticks: self.ticks - earlier.ticks,
            seconds: self.seconds - earlier.seconds,
            ..self.clone()
        }
    }

    /// How often these bots heard of each other player, on average.
    pub fn pose_hz(outcomes: &[Self]) -> f64 {
        let (mut poses, mut player_seconds) = (0.0, 0.0);
        for Self { tally, seconds, .. } in outcomes {
            poses += tally.poses as f64;
            player_seconds += tally.company as f64 / tally.snapshots.max(1) as f64 * seconds;
        }
        poses / f64::max(player_seconds, 1e-9)
    }
}
