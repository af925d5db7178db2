//! Which certificate a client is shown: a self-made one, the host's own, or one from an ACME service.

mod acme;
mod files;

use crate::Settings;
use crate::identity::Identity;
use anyhow::Result;
use parlor_protocol::framing::QUIC_ALPN;
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use rustls_acme::{ResolvesServerCertAcme, is_tls_alpn_challenge};
use std::path::PathBuf;
use std::sync::Arc;
use tokio_util::sync::CancellationToken;
use url::Url;

/// Where the certificate for HTTPS comes from. With nothing set, it is self-made.
#[derive(Clone, Debug, Default)]
pub struct Tls {
    /// The host's own chain, as PEM.
    pub certificate: Option<PathBuf>,
    /// Its private key, unless that is in the same file.
    pub key: Option<PathBuf>,
    /// The names to get a certificate for, by ACME.
    pub domains: Vec<String>,
    /// Where the ACME service may write to.
    pub email: Option<String>,
    /// The ACME service; with none, Let's Encrypt.
    pub directory: Option<Url>,
    /// The authority that vouches for a private ACME service, as PEM.
    pub root: Option<PathBuf>,
}

impl Tls {
    /// Says why these settings cannot work, if they contradict each other or name a bad file.
    pub fn verify(&self) -> Result<()> {
        anyhow::ensure!(
            self.certificate.is_none() || self.domains.is_empty(),
            "tls_cert and domain each give the server a certificate; set only one of them"
        );
        anyhow::ensure!(
            self.certificate.is_some() || self.key.is_none(),
            "tls_key is set without tls_cert"
        );
        files::Files::open(self)?;
        acme::authorities(self).map(drop)
    }
}

#[derive(Debug)]
enum Source {
    SelfMade,
    Files(files::Files),
    Acme(Vec<String>, Arc<ResolvesServerCertAcme>),
}

#[derive(Debug)]
pub(crate) struct Certificates {
    identity: Identity,
    source: Source,
    /// Whether a public authority vouches for a chain under a name.
    is_vouched: fn(&CertifiedKey, &str) -> bool,
}

impl Certificates {
    pub(crate) fn start(
        settings: &Settings,
        identity: Identity,
        stopping: &CancellationToken,
    ) -> Result<Arc<Self>> {
        let tls = &settings.tls;
        let source = match files::Files::open(tls)? {
            Some(files) => Source::Files(files),
            None if tls.domains.is_empty() => Source::SelfMade,
            None => Source::Acme(tls.domains.clone(), acme::start(settings, stopping)?),
        };
        Ok(Arc::new(Self {
            identity,
            source,
            is_vouched: |key, name| parlor_link::is_vouched(&key.cert, name),
        }))
    }

    /// TLS settings that offer these protocols.
    pub(crate) fn tls(self: &Arc<Self>, protocols: &[&[u8]]) -> Result<rustls::ServerConfig> {
        let mut config = rustls::ServerConfig::builder_with_provider(parlor_link::cryptography())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_cert_resolver(Arc::clone(self) as _);
        config.alpn_protocols = protocols.iter().map(|name| name.to_vec()).collect();
        Ok(config)
    }

    /// A native client remembers a key that nobody vouches for, and the host's own key can change.
    fn for_native(&self, own: Option<Arc<CertifiedKey>>, name: &str) -> Arc<CertifiedKey> {
        let vouched = own.filter(|own| (self.is_vouched)(own, name));
        vouched.unwrap_or_else(|| self.identity.lasting())
    }
}

impl ResolvesServerCert for Certificates {
    fn resolve(&self, hello: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        let offers = |protocol: &[u8]| {
            hello
                .alpn()
                .into_iter()
                .flatten()
                .any(|one| one == protocol)
        };
        if offers(web_transport_quinn::ALPN.as_bytes()) {
            return Some(self.identity.webtransport());
        }
        let (native, name) = (offers(QUIC_ALPN), hello.server_name());
        let name = name.unwrap_or_default().to_owned();
        let own = match &self.source {
            Source::Files(files) => Some(files.current()),
            Source::Acme(_, acme) if is_tls_alpn_challenge(&hello) => return acme.resolve(hello),
            Source::Acme(domains, acme) if domains.contains(&name) => acme.resolve(hello),
            Source::Acme(..) | Source::SelfMade => None,
        };
        Some(match native {
            true => self.for_native(own, &name),
            false => own.unwrap_or_else(|| self.identity.https()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_native_client_gets_the_hosts_certificate_only_if_an_authority_vouches_for_it() {
        let folder = tempfile::tempdir().unwrap();
        let vault = crate::vault::Vault::Folder(folder.path().into());
        let identity = Identity::open(&vault, std::time::SystemTime::now).unwrap();
        let (own, lasting) = (identity.https(), identity.lasting());
        let certificates = Certificates {
            identity,
            source: Source::SelfMade,
            is_vouched: |_, name| name == "games.example",
        };
        let shown = |name| certificates.for_native(Some(Arc::clone(&own)), name);
        assert_eq!(shown("games.example").cert, own.cert);
        assert_eq!(shown("other.example").cert, lasting.cert);
    }
}
