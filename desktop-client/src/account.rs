//! The player's passes: shown to their servers, and fetched through the browser when one is asked for.

use anyhow::{Context, Result};
use parlor_link::{Address, Passes, SignIn};
use parlor_protocol::{Cause, Lane, Packet, Pass, ServerMessage, decode};
use std::pin::Pin;

type Signing = Pin<Box<dyn Future<Output = Result<Pass, String>>>>;

fn passes() -> Option<Passes> {
    let folders = directories::ProjectDirs::from("", "", "parlor")?;
    Some(Passes::new(&folders.data_dir().join("passes")))
}

/// `--sign-out`.
pub(crate) fn sign_out(address: Option<&Address>) -> Result<()> {
    let forgotten = passes().map(|passes| passes.forget(address)).transpose();
    let place = address.map_or("any server".to_owned(), Address::site);
    match forgotten.context("cannot forget the pass")? {
        Some(true) => println!("You are no longer signed in to {place}."),
        _ => println!("You were not signed in to {place}."),
    }
    Ok(())
}

#[derive(Default)]
pub(crate) struct Account {
    /// The newest pass with its server, which serves even if it could not be written down.
    newest: Option<Address>,
    signing: Option<(Address, Signing)>,
}

impl Account {
    /// The address, with the pass that there is for it.
    pub(crate) fn stamp(&self, address: &Address) -> Address {
        let newest = self.newest.as_ref();
        let newest = newest.filter(|newest| newest.site() == address.site());
        let mut address = address.clone();
        address.pass =
            newest.map_or_else(|| passes()?.find(&address), |newest| newest.pass.clone());
        address
    }

    /// Opens the browser if this packet asks for a sign-in, and adds what to do to its words.
    pub(crate) fn attend(&mut self, address: &Address, packet: Packet) -> Packet {
        let message = (packet.lane == Lane::Ordered).then(|| decode(&packet.bytes));
        let Some(Ok(ServerMessage::Farewell(mut farewell))) = message else {
            return packet;
        };
        let advice = match farewell.cause {
            Cause::Uninvited => "; to use another account, run parlor --sign-out".to_owned(),
            Cause::SignIn => match self.begin(address) {
                Ok(()) => "; go on in this computer's browser".to_owned(),
                Err(error) => format!(", which cannot start: {error}"),
            },
            _ => return packet,
        };
        farewell.text += &advice;
        farewell.into()
    }

    fn begin(&mut self, address: &Address) -> std::io::Result<()> {
        if (self.signing.as_ref()).is_some_and(|(asking, _)| asking.site() == address.site()) {
            return Ok(());
        }
        let sign_in = SignIn::begin(address)?;
        println!("To sign in, open this on this computer: {}", sign_in.link);
        if let Err(error) = open::that_detached(&sign_in.link) {
            log::warn!("cannot open a browser: {error}");
        }
        self.signing = Some((address.clone(), Box::pin(sign_in.finish())));
        Ok(())
    }

    /// Ends when a sign-in does, or at once with nothing if none is under way. It is safe to cancel.
    pub(crate) async fn signed_in(&mut self) -> Option<Result<(), String>> {
        let outcome = self.signing.as_mut()?.1.as_mut().await;
        let (mut address, _) = self.signing.take()?;
        Some(outcome.map(|pass| {
            if let Some(Err(error)) = passes().map(|passes| passes.keep(&address, &pass)) {
                log::warn!("the sign-in will not be remembered: {error}");
            }
            address.pass = Some(pass);
            self.newest = Some(address);
        }))
    }
}
