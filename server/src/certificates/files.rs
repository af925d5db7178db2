//! The host's own PEM files. They are read at each handshake, so a renewal needs no signal or timer.

use super::Tls;
use anyhow::{Context, Result, anyhow, ensure};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

/// A long chain is under 10 KiB, and a system's whole list of authorities about 200.
const MAX_BYTES: u64 = 1 << 20;

pub(super) struct Files {
    /// The chain's and the key's.
    paths: [PathBuf; 2],
    held: Mutex<Held>,
}

struct Held {
    /// What the files last held, or why they could not be read.
    seen: Result<[String; 2], String>,
    good: Arc<CertifiedKey>,
}

/// Leaves the private key out.
impl std::fmt::Debug for Files {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.paths.fmt(formatter)
    }
}

impl Files {
    /// Nothing, if the host has named none.
    pub(super) fn open(tls: &Tls) -> Result<Option<Self>> {
        let Some(chain) = &tls.certificate else {
            return Ok(None);
        };
        let paths = [chain, tls.key.as_ref().unwrap_or(chain)].map(PathBuf::clone);
        let texts = [read(&paths[0])?, read(&paths[1])?];
        let held = Mutex::new(Held {
            good: certify(&paths, &texts)?,
            seen: Ok(texts),
        });
        Ok(Some(Self { paths, held }))
    }

    /// The last sound pair. Between the two writes of a renewal, that is the old one.
    pub(super) fn current(&self) -> Arc<CertifiedKey> {
        let mut held = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        let both = || anyhow::Ok([read(&self.paths[0])?, read(&self.paths[1])?]);
        let seen = both().map_err(|error| format!("{error:#}"));
        if seen != held.seen {
            let texts = seen.as_ref().map_err(|why| anyhow!("{why}"));
            match texts.and_then(|texts| certify(&self.paths, texts)) {
                Ok(renewed) => {
                    tracing::info!("took up the certificate in {}", self.paths[0].display());
                    held.good = renewed;
                }
                Err(error) => tracing::warn!("keeping the old certificate: {error:#}"),
            }
            held.seen = seen;
        }
        Arc::clone(&held.good)
    }
}

pub(super) fn read(path: &Path) -> Result<String> {
    let bytes = crate::bounded::read(path, MAX_BYTES)
        .with_context(|| format!("cannot read {}", path.display()))?;
    // Joining two files can leave a byte order mark in the middle, or no line break.
    let text = encoding_rs::UTF_8.decode(&bytes).0.replace('\u{feff}', "");
    let text = text.replace("-----BEGIN", "\n-----BEGIN");
    Ok(text.lines().flat_map(|line| [line.trim(), "\n"]).collect())
}

pub(super) fn chain(path: &Path, text: &str) -> Result<Vec<CertificateDer<'static>>> {
    let chain: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(text.as_bytes()).collect();
    chain
        .ok()
        .filter(|chain| !chain.is_empty())
        .with_context(|| {
            let name = path.display();
            format!(
                "{name} holds no whole certificate; it must be PEM, with a line BEGIN CERTIFICATE"
            )
        })
}

fn certify(paths: &[PathBuf; 2], [certificates, key]: &[String; 2]) -> Result<Arc<CertifiedKey>> {
    let [chain_name, key_name] = paths.each_ref().map(|path| path.display());
    let chain = chain(&paths[0], certificates)?;
    ensure!(
        !key.contains("ENCRYPTED PRIVATE") && !key.contains(",ENCRYPTED"),
        "the key in {key_name} has a passphrase; `openssl pkey` writes it without one"
    );
    let key = PrivateKeyDer::from_pem_slice(key.as_bytes()).ok();
    let key = key.with_context(|| {
        format!("{key_name} holds no private key as PEM; name its file with tls_key")
    })?;
    let signer = parlor_link::cryptography()
        .key_provider
        .load_private_key(key);
    let signer = signer.ok().with_context(|| {
        format!("the key in {key_name} must be RSA of 2,048 to 4,096 bits, P-256, P-384 or Ed25519")
    })?;
    let certified = CertifiedKey::new(chain, signer);
    certified.keys_match().with_context(|| {
        format!("the key in {key_name} is not that of the first certificate in {chain_name}")
    })?;
    Ok(Arc::new(certified))
}
