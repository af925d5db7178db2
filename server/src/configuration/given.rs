//! A value as the host wrote it, and the readers that make a setting of it or say what is wrong.

use ipnet::IpNet;
use parlor_server::{ADMIN_TOKEN_LENGTHS, Provider, Secret};
use std::fmt::{self, Display};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use tracing::level_filters::LevelFilter;
use url::Url;

pub(super) struct Given {
    texts: Vec<String>,
    /// What a relative path starts from.
    folder: PathBuf,
}

impl Given {
    pub(super) fn new(texts: Vec<String>, folder: &Path) -> Self {
        let texts = texts.iter().map(|text| text.trim().to_owned()).collect();
        let folder = folder.to_owned();
        Self { texts, folder }
    }

    pub(super) fn text(&self) -> Result<&str, String> {
        match &self.texts[..] {
            [text] if text.is_empty() => Err("it must not be blank".to_owned()),
            [text] => Ok(text),
            _ => Err("it must be one value, and not a list".to_owned()),
        }
    }

    /// A list's items, whether they came one by one or with commas between them.
    pub(super) fn items(&self) -> impl Iterator<Item = &str> {
        let items = self.texts.iter().flat_map(|text| text.split(','));
        items.map(str::trim).filter(|item| !item.is_empty())
    }
}

impl Display for Given {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.texts[..] {
            [text] => write!(formatter, "{text:?}"),
            texts => write!(formatter, "{texts:?}"),
        }
    }
}

pub(super) fn whole<T: FromStr + PartialOrd + Display>(
    range: RangeInclusive<T>,
) -> impl Fn(&Given) -> Result<T, String> {
    move |given| {
        let number = given.text()?.parse().ok();
        number
            .filter(|number| range.contains(number))
            .ok_or_else(|| {
                let (least, most) = (range.start(), range.end());
                format!("it must be a whole number from {least} to {most}")
            })
    }
}

/// No shell has been at a path in a file, so `~` is expanded here.
pub(super) fn path(given: &Given) -> Result<PathBuf, String> {
    let path = Path::new(given.text()?);
    Ok(match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => given.folder.join(path),
    })
}

/// A relative file is found as any other path is.
pub(super) fn database(given: &Given) -> Result<parlor_server::Database, String> {
    let database: parlor_server::Database = given.text()?.parse()?;
    Ok(database.relative_to(&given.folder))
}

pub(super) fn address(given: &Given) -> Result<IpAddr, String> {
    let text = given.text()?.trim_matches(['[', ']']);
    if text.eq_ignore_ascii_case("localhost") {
        return Ok(Ipv4Addr::LOCALHOST.into());
    }
    let rule = "it must be an IP address with no port, such as 127.0.0.1 or ::";
    text.parse().map_err(|_| rule.to_owned())
}

pub(super) fn networks(given: &Given) -> Result<Vec<IpNet>, String> {
    let mut networks = Vec::new();
    for item in given.items() {
        if item.eq_ignore_ascii_case("localhost") {
            let both: [IpAddr; 2] = [Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()];
            networks.extend(both.map(IpNet::from));
            continue;
        }
        let alone = item
            .parse()
            .map(|address: IpAddr| address.to_canonical().into());
        networks.push(alone.or_else(|_| item.parse()).map_err(|_| {
            format!("{item:?} is not an IP address or a network, such as 127.0.0.1 or 10.0.0.0/8")
        })?);
    }
    Ok(networks)
}

pub(super) fn site(given: &Given) -> Result<Url, String> {
    let fit = |url: &Url| {
        let extras = url.query().or(url.fragment()).or(url.password());
        ["http", "https"].contains(&url.scheme()) && extras.is_none()
    };
    let rule = "it must look like https://games.example or https://games.example/parlor";
    let url = Url::parse(given.text()?).ok();
    url.filter(fit).ok_or_else(|| rule.to_owned())
}

/// A name may be pasted as a link, in any letter case and any script.
pub(super) fn domains(given: &Given) -> Result<Vec<String>, String> {
    let domain = |item: &str| {
        let name = item.split_once("://").map_or(item, |(_, name)| name);
        match url::Host::parse(name.trim_end_matches(['/', '.'])) {
            Ok(url::Host::Domain(name)) if !name.contains('*') => Ok(name),
            _ => Err(format!(
                "{item:?} is not one name with no port or path, such as games.example"
            )),
        }
    };
    given.items().map(domain).collect()
}

pub(super) fn email(given: &Given) -> Result<String, String> {
    let text = given.text()?.trim_start_matches("mailto:");
    match text.contains('@') && !text.contains([' ', ',']) {
        true => Ok(text.to_owned()),
        false => Err("it must be one address, such as host@games.example".to_owned()),
    }
}

pub(super) fn directory(given: &Given) -> Result<Url, String> {
    let url = Url::parse(given.text()?).ok();
    let rule = "it must look like https://acme.example/directory";
    url.filter(|url| url.scheme() == "https")
        .ok_or_else(|| rule.to_owned())
}

pub(super) fn text(given: &Given) -> Result<String, String> {
    given.text().map(str::to_owned)
}

pub(super) fn secret(given: &Given) -> Result<Secret, String> {
    text(given).map(Secret)
}

/// It travels in a header.
pub(super) fn token(given: &Given) -> Result<Secret, String> {
    let (text, lengths) = (given.text()?, ADMIN_TOKEN_LENGTHS);
    if lengths.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_graphic()) {
        return secret(given);
    }
    let (least, most) = lengths.into_inner();
    Err(format!(
        "it must be {least} to {most} ASCII characters, with no spaces"
    ))
}

pub(super) fn provider(given: &Given) -> Result<Provider, String> {
    if given.text()?.eq_ignore_ascii_case("github") {
        return Ok(Provider::GitHub);
    }
    let rule = "it must be github, or an issuer's URL such as https://id.example/realms/friends";
    let mut issuer = site(given).map_err(|_| rule)?;
    // Providers show the address of their discovery document more often than their issuer.
    let path = issuer
        .path()
        .replace("/.well-known/openid-configuration", "");
    issuer.set_path(&path);
    Ok(Provider::OpenId(issuer))
}

pub(super) fn level(given: &Given) -> Result<LevelFilter, String> {
    let rule = "it must be off, error, warn, info or debug";
    given.text()?.parse().map_err(|_| rule.to_owned())
}
