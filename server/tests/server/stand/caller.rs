//! A client that greets as someone in particular, and then only listens.

use super::Wire;
use parlor_link::Address;
use parlor_protocol::{
    ClientMessage, Decree, Farewell, Hello, Lane, Name, Password, PlayerKey, ServerMessage, Token,
    Transport, encode,
};

/// The greeting of the player with this number, for the room of `link`.
pub(crate) fn hello(link: &str, number: u8) -> Hello {
    let destination = link.parse::<Address>().unwrap().destination;
    Hello {
        key: Some(PlayerKey([number; 16])),
        ..Hello::new(destination, Name::new(&format!("Number {number}")))
    }
}

impl Wire {
    /// Gives the link and its seat's token, or the reason why there is no seat.
    pub(crate) async fn call(
        link: &str,
        transport: Transport,
        hello: Hello,
    ) -> Result<(Self, Token), Farewell> {
        let mut wire = Self::open(link, transport).await;
        wire.send(Lane::Ordered, hello.encode());
        let token = wire.hear(|message| match message {
            ServerMessage::Welcome { token, .. } => Some(Ok(token)),
            ServerMessage::Farewell(farewell) => Some(Err(farewell)),
            _ => None,
        });
        token.await.map(|token| (wire, token))
    }

    pub(crate) async fn notice(&mut self) -> String {
        self.hear(|message| match message {
            ServerMessage::Notice(text) => Some(text),
            _ => None,
        })
        .await
    }

    /// It must be the room's owner.
    pub(crate) async fn set_password(&mut self, password: &str) {
        let decree = ClientMessage::Decree(Decree::Password(Password::new(password)));
        self.send(Lane::Ordered, encode(&decree));
        assert_eq!(self.notice().await, "The password is set.");
    }
}
