//! Gets and renews a certificate by ACME. The service checks each name by a handshake on port 443.

use super::{Tls, files};
use crate::Settings;
use anyhow::{Context, Result};
use futures_util::StreamExt;
use rustls::{ClientConfig, RootCertStore};
use rustls_acme::acme::LETS_ENCRYPT_PRODUCTION_DIRECTORY;
use rustls_acme::caches::DirCache;
use rustls_acme::{AcmeConfig, AcmeState, EventError, EventOk, ResolvesServerCertAcme};
use std::sync::Arc;
use std::time::Duration;
use tokio_util::sync::CancellationToken;
use url::Url;

/// Let's Encrypt allows five failures an hour for a name. A host who mends the cause and restarts
/// must find some of them left.
const QUICK_ATTEMPTS: u32 = 2;
const PAUSE: Duration = Duration::from_secs(15 * 60);
const FOLDER: &str = "acme";

/// Who may vouch for the ACME service itself.
pub(super) fn authorities(tls: &Tls) -> Result<RootCertStore> {
    let Some(path) = &tls.root else {
        return Ok(webpki_roots::TLS_SERVER_ROOTS.iter().cloned().collect());
    };
    let mut roots = RootCertStore::empty();
    for certificate in files::chain(path, &files::read(path)?)? {
        let added = roots.add(certificate);
        added.with_context(|| format!("cannot use {}", path.display()))?;
    }
    Ok(roots)
}

/// Works in the background until the server stops.
pub(super) fn start(
    settings: &Settings,
    stopping: &CancellationToken,
) -> Result<Arc<ResolvesServerCertAcme>> {
    let (tls, folder) = (&settings.tls, settings.data.join(FOLDER));
    let mut builder = std::fs::DirBuilder::new();
    // It holds private keys.
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let made = builder.recursive(true).create(&folder);
    made.with_context(|| format!("cannot make {}", folder.display()))?;
    let client = ClientConfig::builder_with_provider(parlor_link::cryptography())
        .with_safe_default_protocol_versions()?
        .with_root_certificates(authorities(tls)?)
        .with_no_client_auth();
    let directory = tls.directory.as_ref().map(Url::as_str);
    let state = AcmeConfig::new_with_client_config(&tls.domains, Arc::new(client))
        .directory(directory.unwrap_or(LETS_ENCRYPT_PRODUCTION_DIRECTORY))
        .contact(tls.email.iter().map(|email| format!("mailto:{email}")))
        .cache(DirCache::new(folder))
        .state();
    let resolver = state.resolver();
    let work = keep_certified(state, tls.domains.join(", "));
    tokio::spawn(stopping.clone().run_until_cancelled_owned(work));
    Ok(resolver)
}

async fn keep_certified(mut state: AcmeState<std::io::Error>, names: String) {
    let mut failures = 0;
    while let Some(event) = state.next().await {
        match event {
            Ok(EventOk::DeployedCachedCert) => {
                tracing::info!("using the kept certificate for {names}")
            }
            Ok(EventOk::DeployedNewCert) => failures = 0,
            Ok(EventOk::CertCacheStore) => tracing::info!("got a certificate for {names}"),
            Ok(EventOk::AccountCacheStore) => {}
            Err(error @ (EventError::Order(_) | EventError::NewCertParse(_))) => {
                tracing::error!(
                    "cannot get a certificate for {names}, and will try again. The name must lead \
                     to this machine, and its TCP port 443 to this server. The cause: {error}"
                );
                failures += 1;
                if failures >= QUICK_ATTEMPTS {
                    tokio::time::sleep(PAUSE).await;
                }
            }
            Err(error) => tracing::error!("cannot use the data folder's `{FOLDER}`: {error}"),
        }
    }
}
