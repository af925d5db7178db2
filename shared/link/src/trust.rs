//! Trust on first use: a self-made certificate's key is remembered, and must not change.

use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use std::collections::BTreeMap;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

const HEADER: &str = "parlor known servers";
const VERSION: &str = "1";

/// The ciphers of every TLS and QUIC connection.
#[allow(
    deprecated,
    reason = "ring has no post-quantum keys, but builds with a C compiler alone"
)]
pub fn cryptography() -> Arc<rustls::crypto::CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

fn authorities() -> Result<Arc<WebPkiServerVerifier>, rustls::Error> {
    let roots = RootCertStore::from_iter(webpki_roots::TLS_SERVER_ROOTS.iter().cloned());
    let verifier = WebPkiServerVerifier::builder_with_provider(Arc::new(roots), cryptography());
    verifier
        .build()
        .map_err(|error| rustls::Error::General(error.to_string()))
}

/// Whether a client takes this chain for `name` on a public authority's word, and remembers no key.
pub fn is_vouched(chain: &[CertificateDer<'_>], name: &str) -> bool {
    let verdict = || {
        let ((own, rest), name) = (chain.split_first()?, name.try_into().ok()?);
        let authorities = authorities().ok()?;
        authorities
            .verify_server_cert(own, rest, &name, &[], UnixTime::now())
            .ok()
    };
    verdict().is_some()
}

/// The keys of the servers that have been met, by host and port.
#[derive(Debug, Default)]
pub struct KnownServers {
    file: Option<PathBuf>,
    keys: Mutex<BTreeMap<String, String>>,
    /// Why the keys are not known.
    fault: Option<String>,
}

impl KnownServers {
    /// Keys that are kept in `file`, which need not exist yet. The default keeps them in memory.
    pub fn open(file: &Path) -> Result<Self, String> {
        let named = |reason: String| format!("cannot use {}: {reason}", file.display());
        let text = match std::fs::read_to_string(file) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            read => read.map_err(|error| named(error.to_string()))?,
        };
        Ok(Self {
            file: Some(file.to_owned()),
            keys: Mutex::new(parse(&text).map_err(named)?),
            fault: None,
        })
    }

    /// Stands for keys that could not be read, and refuses every self-made certificate with that
    /// reason. A program can then start, and fail only if it comes to need them.
    pub fn unusable(reason: String) -> Self {
        Self {
            fault: Some(reason),
            ..Self::default()
        }
    }

    /// Remembers a new server's key, or holds a known server to its own.
    pub(crate) fn admit(&self, server: &str, key: &str) -> Result<(), String> {
        self.fault.clone().map_or(Ok(()), Err)?;
        let mut keys = self.keys.lock().unwrap_or_else(PoisonError::into_inner);
        match (keys.get(server), &self.file) {
            (Some(known), _) if known == key => {}
            (Some(_), file) => {
                let file = file.as_deref().unwrap_or(Path::new("the known servers"));
                return Err(format!(
                    "the certificate of {server} has changed since it was first trusted, so this may \
                     be another server. If its host has reinstalled it, delete its line from {}",
                    file.display()
                ));
            }
            (None, file) => {
                if let Some(file) = file
                    && let Err(error) = append(file, server, key)
                {
                    log::warn!("cannot remember {server} in {}: {error}", file.display());
                }
                keys.insert(server.to_owned(), key.to_owned());
            }
        }
        Ok(())
    }
}

fn parse(text: &str) -> Result<BTreeMap<String, String>, String> {
    let mut keys = BTreeMap::new();
    let text = text.trim_start_matches('\u{feff}').to_ascii_lowercase();
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        let is_key =
            |key: &str| key.len() == 64 && key.bytes().all(|byte| byte.is_ascii_hexdigit());
        match (
            line.strip_prefix(HEADER).map(str::trim),
            line.split_once([' ', '\t']),
        ) {
            _ if line.is_empty() || line.starts_with('#') => {}
            (Some(VERSION), _) => {}
            (Some(other), _) => {
                return Err(format!(
                    "its version is {other}, and this program reads {VERSION}"
                ));
            }
            (None, Some((server, key))) if is_key(key.trim()) => {
                keys.insert(server.to_owned(), key.trim().to_owned());
            }
            _ => {
                return Err(format!(
                    "line {number} is not a server followed by 64 hex digits"
                ));
            }
        }
    }
    Ok(keys)
}

/// Only ever adds to the file, so that no failure can lose a line.
fn append(file: &Path, server: &str, key: &str) -> std::io::Result<()> {
    file.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    let start = match std::fs::read(file).unwrap_or_default().last() {
        None => format!("{HEADER} {VERSION}\n"),
        Some(b'\n') => String::new(),
        Some(_) => "\n".to_owned(),
    };
    let mut file = std::fs::File::options()
        .create(true)
        .append(true)
        .open(file)?;
    file.write_all(format!("{start}{server} {key}\n").as_bytes())
}

/// Lets a handshake finish with any certificate whose key the server holds, and notes that key
/// unless an authority vouches for it. Nothing may be sent before [`Witness::judge`] agrees.
#[derive(Debug)]
pub(crate) struct Witness {
    authorities: Arc<WebPkiServerVerifier>,
    unvouched: OnceLock<String>,
}

impl Witness {
    /// A witness to one handshake, and the TLS settings that report to it.
    pub(crate) fn new(alpn: &[u8]) -> Result<(Arc<Self>, ClientConfig), rustls::Error> {
        let provider = cryptography();
        let witness = Arc::new(Self {
            authorities: authorities()?,
            unvouched: OnceLock::new(),
        });
        let mut config = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()?
            .dangerous()
            .with_custom_certificate_verifier(Arc::clone(&witness) as _)
            .with_no_client_auth();
        config.alpn_protocols = vec![alpn.to_vec()];
        Ok((witness, config))
    }

    pub(crate) fn judge(&self, known: &KnownServers, server: &str) -> Result<(), String> {
        self.unvouched
            .get()
            .map_or(Ok(()), |key| known.admit(server, key))
    }
}

impl ServerCertVerifier for Witness {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if self
            .authorities
            .verify_server_cert(certificate, chain, name, ocsp, now)
            .is_err()
        {
            let key =
                rustls::server::ParsedCertificate::try_from(certificate)?.subject_public_key_info();
            let digest = ring::digest::digest(&ring::digest::SHA256, &key);
            let hex = digest.as_ref().iter().map(|byte| format!("{byte:02x}"));
            self.unvouched.get_or_init(|| hex.collect());
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.authorities
            .verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.authorities
            .verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.authorities.supported_verify_schemes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_remembered_across_runs_and_may_not_change() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("new/known-servers.txt");
        let (first, second) = ("a".repeat(64), "b".repeat(64));
        KnownServers::open(&file)
            .unwrap()
            .admit("one:1", &first)
            .unwrap();

        let known = KnownServers::open(&file).unwrap();
        assert_eq!(known.admit("one:1", &first), Ok(()));
        assert!(
            known
                .admit("one:1", &second)
                .unwrap_err()
                .contains("known-servers.txt")
        );
        assert_eq!(known.admit("two:1", &second), Ok(()));
        let expected = format!("parlor known servers 1\none:1 {first}\ntwo:1 {second}\n");
        assert_eq!(std::fs::read_to_string(file).unwrap(), expected);
    }

    #[test]
    fn keys_that_could_not_be_read_admit_nobody() {
        let known = KnownServers::unusable("line 2".to_owned());
        assert_eq!(known.admit("one:1", "a"), Err("line 2".to_owned()));
    }

    #[test]
    fn a_file_that_was_edited_by_hand_reads_like_a_clean_one() {
        let edited = format!(
            "\u{feff}Parlor known servers 1\r\n\r\n# mine\r\n ONE:1 \t{}",
            "A".repeat(64)
        );
        assert_eq!(
            parse(&edited),
            Ok([("one:1".into(), "a".repeat(64))].into())
        );
        assert!(
            parse("parlor known servers 1\none:1 oops")
                .unwrap_err()
                .contains("line 2")
        );
        assert!(
            parse("parlor known servers 2")
                .unwrap_err()
                .contains("version is 2")
        );
    }
}
