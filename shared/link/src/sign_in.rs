//! Signing in through the player's browser, which hands a pass back to a port on this machine.

use crate::Address;
use futures_util::stream::{FuturesUnordered, StreamExt};
use parlor_protocol::Pass;
use ring::rand::{SecureRandom, SystemRandom};
use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Write};
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;
use url::Url;

const HEADER: &str = "parlor pass 1";
/// Of the browser's request: a pass, and the cookies of whatever else runs on this machine.
const MAX_REQUEST_BYTES: u64 = 64 * 1024;
/// A browser opens connections that it never uses.
const PATIENCE: Duration = Duration::from_secs(10);

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// What a server seals into a pass, so that only the holder of `secret` can use it.
pub fn proof_of(secret: &str) -> String {
    hex(ring::digest::digest(&ring::digest::SHA256, secret.as_bytes()).as_ref())
}

/// A sign-in that waits for the browser.
pub struct SignIn {
    listener: TcpListener,
    secret: String,
    site: String,
    /// The page for the player to open.
    pub link: String,
}

impl SignIn {
    /// Starts to listen. It must be called on a tokio runtime.
    pub fn begin(address: &Address) -> io::Result<Self> {
        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let mut random = [0; 32];
        let filled = SystemRandom::new().fill(&mut random);
        filled.map_err(|_| io::Error::other("the system gives no random numbers"))?;
        let (secret, site) = (hex(&random), address.site());
        let (port, proof) = (listener.local_addr()?.port(), proof_of(&secret));
        Ok(Self {
            listener: TcpListener::from_std(listener)?,
            link: format!("{site}/sign-in?port={port}&proof={proof}"),
            secret,
            site,
        })
    }

    /// Waits for as long as the player takes.
    pub async fn finish(self) -> Result<Pass, String> {
        let mut visits = FuturesUnordered::new();
        loop {
            tokio::select! {
                accepted = self.listener.accept() => {
                    let (stream, _) = accepted.map_err(|error| error.to_string())?;
                    visits.push(timeout(PATIENCE, self.serve(stream)));
                }
                Some(visit) = visits.next() => if let Ok(Some(outcome)) = visit {
                    return outcome;
                }
            }
        }
    }

    /// Gives nothing for a request that is not the answer to this sign-in.
    async fn serve(&self, mut stream: TcpStream) -> Option<Result<Pass, String>> {
        let mut lines = BufReader::new((&mut stream).take(MAX_REQUEST_BYTES)).split(b'\n');
        let first = String::from_utf8(lines.next_segment().await.ok()??).ok()?;
        while lines.next_segment().await.ok()??.len() > 1 {}
        let outcome = self.read(&first);
        let (status, text) = match &outcome {
            Some(Ok(_)) => (
                "200 OK",
                "You are signed in. Close this tab, and go back to Parlor.",
            ),
            Some(Err(why)) => ("403 Forbidden", why.as_str()),
            None => ("404 Not Found", "Parlor waits for another sign-in."),
        };
        let length = text.len();
        let answer = format!(
            "HTTP/1.1 {status}\r\nContent-Type: text/plain; charset=utf-8\r\nContent-Length: {length}\r\n\
             X-Content-Type-Options: nosniff\r\nCache-Control: no-store\r\nConnection: close\r\n\r\n{text}"
        );
        let _ = stream.write_all(answer.as_bytes()).await;
        outcome
    }

    fn read(&self, request: &str) -> Option<Result<Pass, String>> {
        let url = Url::parse(&format!("http://localhost{}", request.split(' ').nth(1)?)).ok()?;
        let query = BTreeMap::from_iter(url.query_pairs());
        let (pass, site) = (query.get("pass")?, query.get("site")?);
        if *query.get("proof")? != proof_of(&self.secret) {
            return None;
        }
        // A server could send its players to another's sign-in, and be shown their passes for that.
        Some(match site.parse::<Address>().ok()?.site() == self.site {
            true => Ok(Pass(format!("{pass}~{}", self.secret))),
            false => Err(format!(
                "this server signs players in at {site}; use a link that starts with that"
            )),
        })
    }
}

/// A folder of passes, with a file for each server.
pub struct Passes(PathBuf);

impl Passes {
    /// The folder need not exist yet.
    pub fn new(folder: &Path) -> Self {
        Self(folder.to_owned())
    }

    fn file(&self, address: &Address) -> PathBuf {
        self.0
            .join(format!("{}.txt", &proof_of(&address.site())[..32]))
    }

    /// A file that cannot be read is no pass, and signing in again replaces it.
    pub fn find(&self, address: &Address) -> Option<Pass> {
        let text = std::fs::read_to_string(self.file(address)).ok()?;
        match Vec::from_iter(text.lines())[..] {
            [HEADER, _, pass] => Some(Pass(pass.to_owned())),
            _ => None,
        }
    }

    /// Keeps a pass where only this user can read it.
    pub fn keep(&self, address: &Address, pass: &Pass) -> io::Result<()> {
        std::fs::create_dir_all(&self.0)?;
        let mut options = std::fs::File::options();
        options.create(true).write(true).truncate(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let text = format!("{HEADER}\n{}\n{}\n", address.site(), pass.0);
        options.open(self.file(address))?.write_all(text.as_bytes())
    }

    /// Forgets one server's pass, or with no address every one, and says whether there was any.
    pub fn forget(&self, address: Option<&Address>) -> io::Result<bool> {
        let removed = match address {
            Some(address) => std::fs::remove_file(self.file(address)),
            None => std::fs::remove_dir_all(&self.0),
        };
        match removed {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            other => other.map(|()| true),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn only_this_sign_ins_answer_from_the_server_that_was_dialled_gives_a_pass() {
        let sign_in =
            SignIn::begin(&"https://games.example/party/r/123456".parse().unwrap()).unwrap();
        let proof = proof_of(&sign_in.secret);
        let answer = |proof: &str, site: &str| {
            sign_in.read(&format!("GET /?proof={proof}&site={site}&pass=P HTTP/1.1"))
        };
        let pass = Pass(format!("P~{}", sign_in.secret));
        assert_eq!(
            answer(&proof, "https://games.example/party/"),
            Some(Ok(pass))
        );
        assert_eq!(answer("other", "https://games.example/party/"), None);
        let elsewhere = answer(&proof, "https://other.example/").unwrap();
        assert!(elsewhere.unwrap_err().contains("other.example"));
    }

    #[test]
    fn a_pass_is_kept_for_its_own_server_and_scheme_until_it_is_forgotten() {
        let folder = tempfile::tempdir().unwrap();
        let passes = Passes::new(&folder.path().join("passes"));
        let at = |link: &str| link.parse::<Address>().unwrap();
        let (home, pass) = (at("https://a.example:8787/r/123456"), Pass("P".into()));
        passes.keep(&home, &pass).unwrap();
        assert_eq!(passes.find(&at("a.example")), Some(pass));
        assert_eq!(passes.find(&at("http://a.example:8787")), None);
        assert!(!passes.forget(Some(&at("b.example"))).unwrap());
        assert!(passes.forget(Some(&home)).unwrap());
        assert_eq!(passes.find(&home), None);
    }
}
