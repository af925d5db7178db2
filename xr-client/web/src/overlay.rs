//! The HTML over the canvas: its buttons, and the account of any trouble.

use crate::browser::{element, listen};
use crate::shell::Shell;
use crate::xr;
use parlor_client::Trouble;
use web_sys::Event;

#[derive(Default)]
pub(crate) struct Overlay {
    /// Why nothing can be drawn, which matters more than the link.
    pub(crate) failure: Option<String>,
    shown: Option<(Option<Trouble>, bool)>,
}

impl Overlay {
    pub(crate) fn connect(shell: &Shell) {
        shell.on(&element("play-here"), "click", |game, _: Event| {
            game.app.accept_offer()
        });
        shell.on(&element("view"), "click", |game, _: Event| {
            game.app.toggle_view()
        });
        let shell = shell.clone();
        listen(&element("enter-vr"), "click", move |_: Event| {
            xr::enter(&shell)
        });
    }

    pub(crate) fn show(&mut self, trouble: Option<Trouble>, can_enter_vr: bool) {
        let failure = self.failure.clone().map(|detail| Trouble {
            headline: "The picture is lost",
            detail,
            offers_local: false,
            is_final: true,
        });
        let wanted = (failure.or(trouble), can_enter_vr);
        if self.shown.as_ref() == Some(&wanted) {
            return;
        }
        let (trouble, _) = self.shown.insert(wanted);
        element("enter-vr").set_hidden(!can_enter_vr);
        element("view").set_hidden(trouble.is_some());
        element("trouble").set_hidden(trouble.is_none());
        if let Some(trouble) = trouble {
            element("headline").set_text_content(Some(trouble.headline));
            element("detail").set_text_content(Some(&trouble.detail));
            element("play-here").set_hidden(!trouble.offers_local);
            element("try-again").set_hidden(!trouble.is_final);
        }
    }
}
