//! `parlor-server doctor`: tries every way into a server, and says what fails and what to do.

mod links;
mod pages;

use anyhow::Result;
use parlor_link::Address;
use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

/// For each step. Blocked UDP shows only as silence.
const PATIENCE: Duration = Duration::from_secs(8);

#[derive(clap::Args)]
pub(crate) struct Doctor {
    /// A room's link, or just the server's address
    link: Address,
}

enum Finding {
    Works,
    /// It works, with something that the host should know.
    Note(String),
    Fails {
        cause: String,
        cure: String,
    },
}

impl Finding {
    fn fails(cause: impl ToString, cure: impl ToString) -> Self {
        let (cause, cure) = (cause.to_string(), cure.to_string());
        Self::Fails { cause, cure }
    }

    fn works(&self) -> bool {
        !matches!(self, Self::Fails { .. })
    }
}

impl Doctor {
    pub(crate) async fn run(self) -> Result<ExitCode> {
        let mut out = std::io::stdout();
        writeln!(out, "Trying {} from this machine.\n", self.link.site())?;
        let (site, [socket, quic, webtransport]) = links::examine(&self.link).await?;
        let in_browser = site.answers && (socket.works() || webtransport.works());
        let over_udp = quic.works() && webtransport.works();
        let natively = socket.works() || quic.works();

        let mut findings = site.findings;
        findings.extend([
            ("WebSocket", socket),
            ("QUIC", quic),
            ("WebTransport", webtransport),
        ]);
        for (name, finding) in &findings {
            match finding {
                Finding::Works => writeln!(out, "  {name:<14}works"),
                Finding::Note(note) => writeln!(out, "  {name:<14}works, but {note}"),
                Finding::Fails { cause, cure } => {
                    writeln!(out, "  {name:<14}FAILS: {cause}\n  {:<14}{cure}", "")
                }
            }?;
        }
        let sound = findings.iter().all(|(_, finding)| finding.works());
        let verdict = match (in_browser, natively) {
            _ if sound => "Everything works from here.",
            (true, _) if !over_udp => {
                "Friends can play from here. On WebSocket, a lost packet delays those behind it."
            }
            (true, _) => "The server can be reached from here, but see above.",
            (false, true) => "Only the native client can play from here.",
            (false, false) => "Nobody can play from here.",
        };
        writeln!(out, "\n{verdict}")?;
        Ok(if sound {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }
}
