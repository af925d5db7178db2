//! What one address may hold and do. Each figure is for one person, and many share an address.

use parlor_protocol::RoomCode;
use std::collections::{HashMap, VecDeque};
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// A browser opens six to fetch files, races two transports, and races them again for the menus.
const CONNECTIONS_EACH: u32 = 16;
/// Addresses that are remembered. Beyond it, the quietest are forgotten.
const MAX_ADDRESSES: usize = 32_768;
/// Wrong codes that cost nothing when they come again, as a dead link's does from every friend.
const WRONG_CODES_KEPT: usize = 32;

/// Something of which an address has only so many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Deed {
    Request,
    NewRoom,
    Avatar,
    SignIn,
    WrongCode,
    WrongPassword,
    WrongToken,
}

impl Deed {
    const COUNT: usize = Self::WrongToken as usize + 1;

    /// How many one person has in hand, the seconds in which they all come back, and their name.
    const fn rule(self) -> (u32, u64, &'static str) {
        match self {
            // A room's page is about a dozen files, and is kept for play with no network too.
            Self::Request => (128, 30, "requests"),
            Self::NewRoom => (8, 24 * 3600, "new rooms"),
            // Fewer than a server keeps, so that one address cannot push out all the others.
            Self::Avatar => (4, 24 * 3600, "avatars"),
            Self::SignIn => (8, 600, "sign-ins"),
            Self::WrongCode => (4, 4 * 3600, "wrong room codes"),
            Self::WrongPassword => (4, 4 * 3600, "wrong passwords"),
            Self::WrongToken => (1, 3600, "wrong admin tokens"),
        }
    }
}

/// A limit has been met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("too many {what} from your address; try again in {seconds} s")]
pub(crate) struct Limited {
    what: &'static str,
    pub(crate) seconds: u64,
}

struct Record {
    connections: u32,
    /// For each deed, when all that were spent will have come back.
    restored: [Instant; Deed::COUNT],
    wrong_codes: VecDeque<RoomCode>,
    /// Codes that it has shown that it knows, so that a guesser next door locks nobody out.
    right_codes: VecDeque<RoomCode>,
    seen: Instant,
}

impl Record {
    /// Where `restored` would move to with one more.
    fn afford(&self, deed: Deed, people: u32) -> Result<Instant, Limited> {
        let (_, seconds, what) = deed.rule();
        let restored = self.restored[deed as usize].max(self.seen) + price(deed, people);
        match (restored - self.seen).checked_sub(Duration::from_secs(seconds)) {
            None | Some(Duration::ZERO) => Ok(restored),
            Some(wait) => Err(Limited {
                what,
                seconds: wait.as_secs_f64().ceil() as u64,
            }),
        }
    }

    fn spend(&mut self, deed: Deed, people: u32) -> Result<(), Limited> {
        self.restored[deed as usize] = self.afford(deed, people)?;
        Ok(())
    }
}

/// The time in which one comes back.
fn price(deed: Deed, people: u32) -> Duration {
    let (each, seconds, _) = deed.rule();
    Duration::from_secs(seconds) / (each * people)
}

fn remember(codes: &mut VecDeque<RoomCode>, code: RoomCode, most: usize) {
    codes.retain(|kept| *kept != code);
    codes.truncate(most - 1);
    codes.push_front(code);
}

/// One home has a whole /64 of IPv6.
fn household(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        other => other,
    }
}

/// Every address's account.
#[derive(Clone)]
pub(crate) struct Limits {
    people: u32,
    exempts_loopback: bool,
    records: Arc<Mutex<HashMap<IpAddr, Record>>>,
    clock: Arc<dyn Fn() -> Instant + Send + Sync>,
}

/// One connection's place under its address's limit, until it is dropped.
pub(crate) struct Hold(Limits, IpAddr);

impl Drop for Hold {
    fn drop(&mut self) {
        let _ = self.0.with(self.1, |record| {
            record.connections -= 1;
            Ok(())
        });
    }
}

impl Limits {
    /// For this many `people` at each address.
    pub(crate) fn new(people: u16, exempts_loopback: bool) -> Self {
        Self {
            people: people.max(1).into(),
            exempts_loopback,
            records: Arc::default(),
            clock: Arc::new(Instant::now),
        }
    }

    fn with(
        &self,
        address: IpAddr,
        act: impl FnOnce(&mut Record) -> Result<(), Limited>,
    ) -> Result<(), Limited> {
        if self.exempts_loopback && address.to_canonical().is_loopback() {
            return Ok(());
        }
        let mut records = self.records.lock().unwrap_or_else(PoisonError::into_inner);
        if records.len() >= MAX_ADDRESSES {
            let mut times: Vec<_> = records.values().map(|record| record.seen).collect();
            let median = *times.select_nth_unstable(MAX_ADDRESSES / 2).1;
            records.retain(|_, record| record.connections > 0 || record.seen > median);
        }
        let now = (self.clock)();
        let record = records.entry(household(address)).or_insert(Record {
            connections: 0,
            restored: [now; Deed::COUNT],
            wrong_codes: VecDeque::new(),
            right_codes: VecDeque::new(),
            seen: now,
        });
        record.seen = now;
        act(record)
    }

    pub(crate) fn connect(&self, address: IpAddr) -> Result<Hold, Limited> {
        self.with(address, |record| {
            if record.connections >= CONNECTIONS_EACH * self.people {
                let (what, seconds) = ("connections", 10);
                return Err(Limited { what, seconds });
            }
            record.connections += 1;
            Ok(())
        })?;
        Ok(Hold(self.clone(), address))
    }

    pub(crate) fn spend(&self, address: IpAddr, deed: Deed) -> Result<(), Limited> {
        self.with(address, |record| record.spend(deed, self.people))
    }

    /// A try is paid for before it is judged, or many at once would all be free. This is for one
    /// that turned out right.
    pub(crate) fn refund(&self, address: IpAddr, deed: Deed) {
        let _ = self.with(address, |record| {
            let restored = &mut record.restored[deed as usize];
            *restored = (restored.checked_sub(price(deed, self.people))).unwrap_or(record.seen);
            Ok(())
        });
    }

    /// Pays for a look at a code, unless this address has tried it lately. Past the limit a right
    /// code is refused like a wrong one, or guessing would go on.
    pub(crate) fn try_code(&self, address: IpAddr, code: RoomCode) -> Result<(), Limited> {
        self.with(address, |record| {
            if !record.right_codes.contains(&code) && !record.wrong_codes.contains(&code) {
                record.spend(Deed::WrongCode, self.people)?;
                remember(&mut record.wrong_codes, code, WRONG_CODES_KEPT);
            }
            Ok(())
        })
    }

    /// Notes that the address knows this room, and gives back what a try at its code cost.
    pub(crate) fn know_code(&self, address: IpAddr, code: RoomCode) {
        let mut was_tried = false;
        let _ = self.with(address, |record| {
            was_tried = record.wrong_codes.contains(&code);
            record.wrong_codes.retain(|wrong| *wrong != code);
            remember(&mut record.right_codes, code, 4 * self.people as usize);
            Ok(())
        });
        if was_tried {
            self.refund(address, Deed::WrongCode);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(text: &str) -> IpAddr {
        text.parse().unwrap()
    }

    /// Limits on a clock that only the function beside them moves, by seconds.
    fn stopped(people: u16) -> (Limits, impl Fn(u64)) {
        let now = Arc::new(Mutex::new(Instant::now()));
        let read = Arc::clone(&now);
        let limits = Limits {
            clock: Arc::new(move || *read.lock().unwrap()),
            ..Limits::new(people, true)
        };
        let pass = move |seconds| *now.lock().unwrap() += Duration::from_secs(seconds);
        (limits, pass)
    }

    #[test]
    fn each_limit_is_as_the_manual_states_and_lifts_after_the_wait_that_it_names() {
        let ((limits, pass), home) = (stopped(64), address("192.0.2.1"));
        for (deed, most) in [
            (Deed::Request, 8192),
            (Deed::NewRoom, 512),
            (Deed::Avatar, 256),
            (Deed::SignIn, 512),
            (Deed::WrongCode, 256),
            (Deed::WrongPassword, 256),
            (Deed::WrongToken, 64),
        ] {
            let spent = std::iter::from_fn(|| limits.spend(home, deed).ok());
            assert_eq!(spent.count(), most, "{deed:?}");
            assert_eq!(limits.spend(address("192.0.2.2"), deed), Ok(()));
            pass(limits.spend(home, deed).unwrap_err().seconds - 1);
            assert!(limits.spend(home, deed).is_err());
            pass(1);
            assert_eq!(limits.spend(home, deed), Ok(()));
        }
        let mut holds = Vec::from_iter(std::iter::from_fn(|| limits.connect(home).ok()));
        assert_eq!(holds.len(), 1024);
        holds.pop();
        assert!(limits.connect(home).is_ok());
    }

    #[test]
    fn only_codes_that_are_new_and_wrong_count_and_a_known_one_outlasts_the_limit() {
        let ((limits, _), home) = (stopped(1), address("192.0.2.1"));
        let code = RoomCode::from_random;
        for right in 100..120 {
            limits.try_code(home, code(right)).unwrap();
            limits.know_code(home, code(right));
        }
        for wrong in [0, 0, 0, 1, 2, 0, 3] {
            assert_eq!(limits.try_code(home, code(wrong)), Ok(()));
        }
        assert!(limits.try_code(home, code(4)).is_err());
        assert_eq!(limits.try_code(home, code(119)), Ok(()));
    }

    #[test]
    fn an_ipv6_home_is_one_address_and_a_mapped_address_is_its_ipv4_one() {
        let (limits, _) = stopped(1);
        let spend = |text| limits.spend(address(text), Deed::WrongToken).is_ok();
        assert!(spend("2001:db8::1") && !spend("2001:db8::ffff:2") && spend("2001:db8:0:1::1"));
        assert!(spend("::ffff:192.0.2.1") && !spend("192.0.2.1") && spend("::ffff:192.0.2.2"));
        let loopback = ["::1", "::1", "::ffff:127.0.0.1", "127.0.0.1"];
        assert!(loopback.into_iter().all(spend));
    }

    #[test]
    fn a_crowd_of_addresses_costs_bounded_memory_and_no_open_connection_is_forgotten() {
        let ((limits, pass), home) = (stopped(1), address("192.0.2.1"));
        let holds = Vec::from_iter(std::iter::from_fn(|| limits.connect(home).ok()));
        for number in 0..MAX_ADDRESSES as u128 + 10 {
            pass(1);
            let stranger = Ipv6Addr::from_bits(0x2001_0db8 << 96 | number << 64);
            limits.spend(stranger.into(), Deed::Request).unwrap();
        }
        assert!(limits.records.lock().unwrap().len() < MAX_ADDRESSES);
        assert!(limits.connect(home).is_err());
        drop(holds);
        assert!(limits.connect(home).is_ok());
    }
}
