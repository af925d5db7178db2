//! This machine's addresses on its own network.

use crate::Host;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

/// Interfaces of containers and virtual machines, which no friend's device is on.
const VIRTUAL: [&str; 7] = [
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vbox",
    "vethernet",
];

/// The addresses at which other devices may reach a server on `bound`, likeliest first.
pub fn reachable(bound: IpAddr) -> Vec<IpAddr> {
    if !bound.is_unspecified() {
        return vec![bound];
    }
    let mut interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    interfaces.retain(|interface| {
        let served = bound.is_ipv6() || interface.ip().is_ipv4();
        served && !interface.is_loopback() && !interface.is_link_local()
    });
    interfaces.sort_by_key(|interface| {
        let name = interface.name.to_lowercase();
        let private = matches!(interface.ip(), IpAddr::V4(address) if address.is_private());
        (
            VIRTUAL.iter().any(|start| name.starts_with(start)),
            !private,
            interface.ip().is_ipv6(),
        )
    });
    interfaces.iter().map(if_addrs::Interface::ip).collect()
}

/// What links start with for the friends of a `client` on this machine. No other client is told.
pub(crate) fn site(host: &Host, client: IpAddr) -> Option<String> {
    if !client.to_canonical().is_loopback() {
        return None;
    }
    let bound = host.settings.bind.unwrap_or(Ipv4Addr::UNSPECIFIED.into());
    let address = reachable(bound).into_iter().find(|ip| !ip.is_loopback())?;
    Some(format!("https://{}", SocketAddr::new(address, host.port)))
}
