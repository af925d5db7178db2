//! The system's clipboard.

/// It is opened when it is first wanted, and kept: on X11 a text is there for as long as its owner.
#[derive(Default)]
pub(crate) struct Clipboard(Option<arboard::Clipboard>);

impl Clipboard {
    /// Returns what to tell the player.
    pub(crate) fn copy(&mut self, link: &str) -> String {
        let open = self.0.take().map_or_else(arboard::Clipboard::new, Ok);
        match open.and_then(|clipboard| self.0.insert(clipboard).set_text(link)) {
            Ok(()) => "The link is copied.".to_owned(),
            Err(error) => format!("The link was not copied. {error}"),
        }
    }
}

/// Its text, if it has any.
pub(crate) fn paste() -> String {
    let text = arboard::Clipboard::new().and_then(|mut clipboard| clipboard.get_text());
    text.unwrap_or_default()
}
