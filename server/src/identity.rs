//! The server's key, and the three self-made certificates that it signs with it.
//!
//! Native clients remember the key, so a certificate can be renewed without breaking their trust.

use crate::vault::{IDENTITY, Vault, WEBTRANSPORT};
use anyhow::{Context, Result, bail};
use rcgen::{CertificateParams, DnType, ExtendedKeyUsagePurpose, KeyPair, PublicKeyData};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer};
use rustls::sign::{CertifiedKey, SigningKey};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;
use time::{Duration, OffsetDateTime};

const VERSION: u32 = 1;

const QUIC_DAYS: i64 = 36_500;
/// Apple's systems refuse a server certificate that is valid for longer than 825 days.
const HTTPS_DAYS: i64 = 800;
/// Browsers pin a WebTransport certificate by its hash only if it is valid for at most 14 days.
const WEBTRANSPORT_DAYS: i64 = 13;

/// What `identity.json` holds. Certificates are kept so that a browser's exception lasts.
#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    key: String,
    quic: String,
    https: String,
    /// Seconds since 1970.
    https_made: i64,
}

/// The WebTransport certificate that a service's servers all show.
#[derive(Serialize, Deserialize)]
struct Common {
    version: u32,
    certificate: String,
    made: i64,
}

struct Clock(Box<dyn Fn() -> SystemTime + Send + Sync>);

impl Clock {
    fn now(&self) -> OffsetDateTime {
        self.0().into()
    }
}

impl std::fmt::Debug for Clock {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.now().fmt(formatter)
    }
}

#[derive(Debug)]
struct Certificates {
    clock: Clock,
    key: KeyPair,
    signer: Arc<dyn SigningKey>,
    quic: Arc<CertifiedKey>,
    https: Arc<CertifiedKey>,
    webtransport: Mutex<(OffsetDateTime, Arc<CertifiedKey>)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Identity(Arc<Certificates>);

impl Identity {
    /// Reads the identity, or makes one. A damaged one is never overwritten.
    pub(crate) fn open(
        vault: &Vault,
        clock: impl Fn() -> SystemTime + Send + Sync + 'static,
    ) -> Result<Self> {
        Self::read(vault, Clock(Box::new(clock))).with_context(|| {
            format!("cannot use {}; move it away to make a new identity, or choose another folder with --data", vault.place(IDENTITY))
        })
    }

    fn read(vault: &Vault, clock: Clock) -> Result<Self> {
        let now = clock.now();
        let stored = vault.amend(IDENTITY, |text| load_or_create(text, now))?;
        let key = KeyPair::from_pem(&stored.key)?;
        let der = PrivatePkcs8KeyDer::from(key.serialize_der()).into();
        let signer = rustls::crypto::ring::sign::any_ecdsa_type(&der)?;
        let webtransport = certify(&issue(&key, now, WEBTRANSPORT_DAYS)?, &signer)?;
        Ok(Self(Arc::new(Certificates {
            quic: certify(&stored.quic, &signer)?,
            https: certify(&stored.https, &signer)?,
            webtransport: Mutex::new((now, webtransport)),
            key,
            signer,
            clock,
        })))
    }

    /// A number that only this server gives for `label`, the same at every start.
    pub(crate) fn derive(&self, label: &str) -> u64 {
        let digest = sha256(&[self.0.key.der_bytes(), label.as_bytes()].concat());
        digest
            .iter()
            .fold(0, |number, byte| number << 8 | u64::from(*byte))
    }

    /// What a page must pin to open WebTransport.
    pub(crate) fn webtransport_hash(&self) -> Vec<u8> {
        sha256(&self.0.webtransport().cert[0])
    }

    /// Whether a service must renew that certificate now, a day before each server would by itself.
    pub(crate) fn is_webtransport_ageing(&self) -> bool {
        is_ageing(self.0.clock.now() - self.0.held().0)
    }

    /// Takes the service's WebTransport certificate, or renews it. Behind a load balancer, a page
    /// may learn its hash from one server and then reach another. This waits for the database.
    pub(crate) fn share_webtransport(&self, vault: &Vault) -> Result<()> {
        let now = self.0.clock.now();
        let common = vault.amend(WEBTRANSPORT, |text| {
            let kept = text.and_then(|text| serde_json::from_str::<Common>(text).ok());
            let age =
                |kept: &Common| Duration::seconds(now.unix_timestamp().saturating_sub(kept.made));
            if let Some(kept) = kept.filter(|kept| !is_ageing(age(kept))) {
                return Ok((kept, None));
            }
            let new = Common {
                version: VERSION,
                certificate: issue(&self.0.key, now, WEBTRANSPORT_DAYS)?,
                made: now.unix_timestamp(),
            };
            let text = serde_json::to_string_pretty(&new)?;
            Ok((new, Some(text)))
        })?;
        let made = OffsetDateTime::from_unix_timestamp(common.made)?;
        *self.0.held() = (made, certify(&common.certificate, &self.0.signer)?);
        Ok(())
    }

    /// What native clients remember.
    pub(crate) fn lasting(&self) -> Arc<CertifiedKey> {
        Arc::clone(&self.0.quic)
    }

    pub(crate) fn https(&self) -> Arc<CertifiedKey> {
        Arc::clone(&self.0.https)
    }

    pub(crate) fn webtransport(&self) -> Arc<CertifiedKey> {
        self.0.webtransport()
    }
}

fn is_ageing(age: Duration) -> bool {
    !(-Duration::HOUR..Duration::days(WEBTRANSPORT_DAYS / 2 - 1)).contains(&age)
}

impl Certificates {
    fn held(&self) -> MutexGuard<'_, (OffsetDateTime, Arc<CertifiedKey>)> {
        self.webtransport
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// Renewed half-way through its life, or when the clock has been set back. Open sessions go on.
    fn webtransport(&self) -> Arc<CertifiedKey> {
        let now = self.clock.now();
        let mut held = self.held();
        if !(-Duration::HOUR..Duration::days(WEBTRANSPORT_DAYS / 2)).contains(&(now - held.0)) {
            match issue(&self.key, now, WEBTRANSPORT_DAYS)
                .and_then(|pem| certify(&pem, &self.signer))
            {
                Ok(renewed) => *held = (now, renewed),
                Err(error) => tracing::error!("cannot renew the WebTransport certificate: {error}"),
            }
        }
        Arc::clone(&held.1)
    }
}

/// With its new text, if it has changed.
fn load_or_create(text: Option<&str>, now: OffsetDateTime) -> Result<(Stored, Option<String>)> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let mut stored = match text {
        None => {
            let key = KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?;
            Stored {
                version: VERSION,
                quic: issue(&key, now, QUIC_DAYS)?,
                key: key.serialize_pem(),
                https: String::new(),
                https_made: 0,
            }
        }
        Some(text) => match serde_json::from_str::<Versioned>(text)?.version {
            VERSION => serde_json::from_str(text)?,
            other => bail!("its version is {other}, and this server reads {VERSION}"),
        },
    };
    if now.unix_timestamp() - stored.https_made > Duration::days(HTTPS_DAYS / 2).whole_seconds() {
        stored.https = issue(&KeyPair::from_pem(&stored.key)?, now, HTTPS_DAYS)?;
        stored.https_made = now.unix_timestamp();
        let text = serde_json::to_string_pretty(&stored)?;
        return Ok((stored, Some(text)));
    }
    Ok((stored, None))
}

/// A certificate as PEM. It starts a day early, for devices whose clocks are behind.
fn issue(key: &KeyPair, now: OffsetDateTime, days: i64) -> Result<String> {
    let mut params = CertificateParams::new(["localhost", "127.0.0.1", "::1"].map(String::from))?;
    params.distinguished_name.push(DnType::CommonName, "Parlor");
    params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    // Firefox refuses two certificates with one issuer and serial number.
    params.serial_number = Some(u64::from_le_bytes(crate::random()).into());
    params.not_before = now - Duration::DAY;
    params.not_after = params.not_before + Duration::days(days);
    Ok(params.self_signed(key)?.pem())
}

fn certify(pem: &str, signer: &Arc<dyn SigningKey>) -> Result<Arc<CertifiedKey>> {
    let certificate = CertificateDer::from_pem_slice(pem.as_bytes())?;
    let certified = CertifiedKey::new(vec![certificate], Arc::clone(signer));
    certified.keys_match()?;
    Ok(Arc::new(certified))
}

fn sha256(bytes: &[u8]) -> Vec<u8> {
    ring::digest::digest(&ring::digest::SHA256, bytes)
        .as_ref()
        .to_vec()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_https_certificate_outlasts_a_restart_and_is_renewed_under_the_same_key() {
        let (folder, now) = (tempfile::tempdir().unwrap(), SystemTime::now());
        let [first, soon, late] = [0, 15, 500].map(|days| {
            let clock = move || now + Duration::days(days);
            Identity::open(&Vault::Folder(folder.path().into()), clock)
                .unwrap()
                .0
        });
        assert_eq!(soon.https.cert, first.https.cert);
        assert_ne!(late.https.cert, first.https.cert);
        assert_eq!(late.quic.cert, first.quic.cert);
        assert_eq!(late.key.der_bytes(), first.key.der_bytes());
    }

    #[test]
    fn a_damaged_or_newer_identity_is_reported_and_kept() {
        let folder = tempfile::tempdir().unwrap();
        for (contents, cause) in [("", "EOF"), (r#"{"version": 7}"#, "its version is 7")] {
            std::fs::write(folder.path().join(IDENTITY), contents).unwrap();
            let message = format!(
                "{:#}",
                Identity::open(&Vault::Folder(folder.path().into()), SystemTime::now).unwrap_err()
            );
            assert!(
                message.contains(IDENTITY) && message.contains(cause),
                "{message}"
            );
            assert_eq!(
                std::fs::read_to_string(folder.path().join(IDENTITY)).unwrap(),
                contents
            );
        }
    }
}
